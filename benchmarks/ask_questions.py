"""Model-written questions with known answers, over a fixed archive of invented reports."""

import datetime
import json
import re
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from benchmarks import cli
from benchmarks.scratch import scratch_desk
from chainapp.events import Event
from chainapp.events.comparison import name_key

if TYPE_CHECKING:
    from chainapp.ask.reply import Reply

DATA = Path(__file__).with_name("ask_data")
TODAY = datetime.date(2024, 7, 15)  # from which "last month" is counted


def main() -> None:
    arguments = cli.parser(__doc__, needs_corpora=False).parse_args()
    with scratch_desk():
        store_archive()
        results = graded(arguments.split)
    for question, grade in results.items():
        if grade != "right":
            print(f"{grade}: {question}", file=sys.stderr)
    counts = Counter(results.values())
    shares = {grade: round(100 * counts[grade] / len(results), 1) for grade in ("right", "declined", "wrong")}
    cli.report({"questions": len(results)} | shares)


def store_archive() -> None:
    from chainapp.documents.hooks import events_changed
    from chainapp.models import Document, EventRecord

    for row in _rows("archive"):
        about = {name: row[name] for name in ("title", "text", "published")}
        document = Document.objects.create(
            name=row["id"], fingerprint=row["id"], status="processed", review="done", **about
        )
        status = "rejected" if row.get("rejected") else "accepted"
        records = [EventRecord.of(Event.from_json(one), document=document, status=status) for one in row["events"]]
        events_changed(EventRecord.objects.bulk_create(records))


def graded(split: str) -> dict[str, str]:
    """Each question's grade: right, declined or wrong."""
    from chainapp.ask.answering import ask

    with patch("django.utils.timezone.localdate", return_value=TODAY):
        return {row["question"]: grade(ask(row["question"]), row) for row in _rows(split)}


def grade(reply: "Reply", expected: Mapping[str, Any]) -> str:
    """A list is right only if it is whole and has nothing more. Declining is right where the archive has no answer."""
    if not reply.answers:
        return "right" if "none" in expected else "declined"
    said = [answer.answer for answer in reply.answers]
    names = [_name(one) for one in said]
    match expected:
        case {"number": number}:
            is_right = len(said) == 1 and said[0].removesuffix("%") == f"{number:g}"
        case {"date": date}:
            is_right = said == [date]
        case {"yes": yes}:
            is_right = names == ["yes" if yes else "no"]
        case {"names": wanted}:
            is_right = set(names) == set(map(_name, wanted))
        case {"events": wanted}:
            is_right = sorted(answer.evidence[0].name for answer in reply.answers if answer.evidence) == wanted
        case {"table": table}:
            given = {name: one.number for name, one in zip(names, reply.answers, strict=True) if one.number}
            is_right = given == {_name(name): number for name, number in table.items()}
        case {"text": text}:
            is_right = text in said[0]
        case _:
            is_right = False
    return "right" if is_right else "wrong"


def _name(answer: str) -> str:
    """Without "(suspected)", or the areas that a town lies in."""
    return name_key(re.split(r",| \(", answer)[0])


def _rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (DATA / f"{name}.jsonl").read_text().splitlines()]


if __name__ == "__main__":
    main()

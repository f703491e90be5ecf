import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from chainapp.ask.answering import ask
from chainapp.ask.reply import Hop, Reply
from workers.command import DeskCommand

MOST_QUOTED = 3  # sentences for one answer
_BASES = {"reviewed": "reviewed", "unreviewed": "not reviewed", "text": "read from the text", "inferred": "inferred"}


class Command(DeskCommand):
    help = "Answer a question from the desk's events and documents."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("words", nargs="+", metavar="QUESTION")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print one JSON object")

    def handle(self, *, words: list[str], as_json: bool, **_: Any) -> None:
        reply = ask(" ".join(words))
        self.stdout.write(json.dumps(reply.to_json()) if as_json else "\n".join(map(_printable, _lines(reply))))


def _lines(reply: Reply) -> Iterator[str]:
    for answer in reply.answers:
        yield f"{answer.answer} ({_BASES[answer.basis]})"
        yield from [_path(answer.path)] if answer.path else []
        yield from (f"    {one.name}: {' '.join(one.text.split())}" for one in answer.evidence[:MOST_QUOTED])
    yield from filter(None, [reply.message])
    for suggestion in reply.suggestions:
        yield f"Inferred, and stated by no document: {suggestion.answer} ({suggestion.share:.0%} of walks)"
        yield _path(suggestion.path)
    if reply.filter is not None:
        yield "Filter: " + (", ".join(f"{name}={value}" for name, value in reply.filter.items()) or "all events")


def _path(path: list[Hop]) -> str:
    return "    " + " ".join(f"—{hop.relation}→ {hop.name}" if hop.relation else hop.name for hop in path)


def _printable(line: str) -> str:
    """A document must not be able to send commands to the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)

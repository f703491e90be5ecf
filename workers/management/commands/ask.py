import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from chainapp.ask.answering import ask
from chainapp.ask.reply import Evidence, Hop, Reply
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
    yield from [f"Query: {reply.query_words}"] if reply.query_words else []
    for answer in reply.answers:
        number = f": {answer.number}" if reply.query and reply.query.is_table else ""
        yield f"{answer.answer}{number} ({'marked wrong' if answer.marked_wrong else _BASES[answer.basis]})"
        yield from [_path(answer.path)] if answer.path else []
        yield from map(_quoted, answer.evidence[:MOST_QUOTED])
    yield from filter(None, [reply.message])
    for suggestion in reply.suggestions:
        yield f"Inferred, and stated by no document: {suggestion.answer}. {suggestion.grounds}"
        yield from [_path(suggestion.path)] if suggestion.path else []
    if reply.filter is not None:
        yield "Filter: " + (", ".join(f"{name}={value}" for name, value in reply.filter.items()) or "all events")


def _quoted(evidence: Evidence) -> str:
    return f"    {evidence.name}: {' '.join(evidence.text.split()) or '(the document does not say so)'}"


def _path(path: list[Hop]) -> str:
    return "    " + " ".join(f"—{hop.relation}→ {hop.name}" if hop.relation else hop.name for hop in path)


def _printable(line: str) -> str:
    """A document must not be able to send commands to the terminal."""
    return "".join(char if char.isprintable() else " " for char in line)

"""What a version changed in the documents that it was tried on, read from its promotion test."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from chainapp.dashboard.arrivals import is_large
from chainapp.dashboard.fields import NO_EVENT, counted, listed
from chainapp.models import Document, Version

SAMPLES = {"arrivals": "recent document", "fixed": "general-news example"}  # by key in `Version.gate`
FEWEST_FOR_A_WARNING = 5  # documents. Both versions read the same ones, so there is no sampling error to allow for


class ChangedDocument(NamedTuple):
    document: int | None  # None for a shipped example, and for a document that has been deleted
    heading: str
    change: str
    explained: bool  # a similar review says the same

    def __str__(self) -> str:
        return f"{self.heading}: {self.change}{'' if self.explained else ' (unexplained)'}"


class StreamChange(NamedTuple):
    sentence: str
    warning: str
    examples: list[ChangedDocument]


def stream_changes(version: Version) -> list[StreamChange]:
    """The change in each sample that the version was tried on. An old version has none."""
    return [
        StreamChange(_sentence(result, noun), _warning(result, noun), _examples(result["examples"]))
        for key, noun in SAMPLES.items()
        if (result := version.gate.get(key)) and result["documents"]
    ]


def _sentence(result: Mapping[str, Any], noun: str) -> str:
    sample = counted(result["documents"], noun)
    if not result["changed"]:
        return f"Changed none of {sample}."
    fields = [f"{field} in {number:,}" for field, number in Counter(result["fields"]).most_common() if number]
    before, after = result["with_event"]
    parts = [f"Changed {result['changed']:,} of {sample}{': ' if fields else ''}{listed(fields)}."]
    if before != after:
        parts.append(f"Those with an event went from {before:,} to {after:,}.")
    unexplained = result["unexplained"]
    parts.append(
        f"No similar review explains {unexplained:,}." if unexplained else "Reviews explain every change of type."
    )
    return " ".join(parts)


def _warning(result: Mapping[str, Any], noun: str) -> str:
    (before, after), total = result["with_event"], result["documents"]
    if abs(after - before) < FEWEST_FOR_A_WARNING or not is_large(before / total, after / total):
        return ""
    verb = "jumps" if after > before else "collapses"
    return f"The share of {noun}s with an event {verb} from {before / total:.0%} to {after / total:.0%}."


def _examples(examples: Sequence[Mapping[str, Any]]) -> list[ChangedDocument]:
    keys = [one["document"] for one in examples if one["document"]]
    stored = Document.objects.only("title", "name").in_bulk(keys)
    found = []
    for one in examples:
        document = stored.get(one["document"])
        heading = document.heading if document else "A deleted document" if one["document"] else "A shipped example"
        found.append(ChangedDocument(document.pk if document else None, heading, _change(one), one["explained"]))
    return found


def _change(example: Mapping[str, Any]) -> str:
    before, after = _types(example["before"]), _types(example["after"])
    if before != after:
        return f"{before} → {after}"
    return f"{after}, with a change in {listed(example['fields'])}" if example["fields"] else after


def _types(types: Sequence[str]) -> str:
    counts = sorted(Counter(types).items())
    return listed([name if number == 1 else f"{name} ×{number}" for name, number in counts]) or NO_EVENT

"""Archives in which it is known, for some pairs of documents, whether they tell of one occurrence."""

import tomllib
from collections.abc import Callable
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import load
from benchmarks.corroborate.corpus import by_rule
from chainapp.events import Event, Submission
from chainapp.events.comparison import compatible_participants, compatible_places, days_apart, same_name

_WIRE_LABELS = Path(__file__).with_name("wire.toml")


class JudgedArchive(NamedTuple):
    extractions: dict[Submission, tuple[Event, ...]]  # in the order of arrival
    is_same: Callable[[Submission, Submission], bool | None]  # None if that is not known


def wire(corpora: Path, split: str) -> JudgedArchive:
    """A year of short items on every subject. Epidemics are left out, as a day's count of cases is no occurrence."""
    labels = tomllib.loads(_WIRE_LABELS.read_text())[split]
    same, unclear = (
        {frozenset(f"wire-{key}" for key in pair) for line in labels[kind] for pair in combinations(line.split(), 2)}
        for kind in ("same", "unclear")
    )
    items = [one for one in load(corpora, "wire", "pool") if one.published.startswith(labels["year"])]
    read = by_rule(sorted(items, key=lambda one: (one.published, one.id)))
    kept = {one: events for one, events in read.items() if events and events[0].type != "epidemic"}

    def is_same(one: Submission, other: Submission) -> bool | None:
        pair = frozenset((one.id, other.id))
        return True if pair in same else None if pair in unclear else False

    return JudgedArchive(kept, is_same)


def outlets(corpora: Path, split: str) -> JudgedArchive:
    """Several outlets' reports of each occurrence, from the first alert to the last toll, among similar ones."""
    _, *blocks = Path(__file__).with_name(f"outlets-{split}.txt").read_text().strip().split("\n\n")
    occurrence = {
        Submission(f"{number}-{time}", text, published=f"{time}:00+00:00"): number
        for number, block in enumerate(blocks)
        for time, text in (line.split(" ", 1) for line in block.splitlines())
    }
    read = by_rule(sorted(occurrence, key=lambda one: one.published))
    kept = {one: events for one, events in read.items() if events}
    return JudgedArchive(kept, lambda one, other: occurrence[one] == occurrence[other])


def muc4(corpora: Path, split: str) -> JudgedArchive:
    """Long reports from years of civil war: those with one labelled event. Train is in the archive of both splits."""
    documents = [one for name in dict.fromkeys(("train", split)) for one in load(corpora, "muc4", name)]
    single = sorted((one for one in documents if len(one.events or ()) == 1), key=lambda one: (one.published, one.id))
    tested = {one.id for one in load(corpora, "muc4", split)}

    def is_same(one: Submission, other: Submission) -> bool | None:
        return None if tested.isdisjoint((one.id, other.id)) else _same_template(*one.events or (), *other.events or ())

    return JudgedArchive({one: events for one, events in by_rule(single).items() if events}, is_same)


def conflict(corpora: Path, split: str) -> JudgedArchive:
    """Coders' notes, which are written to a pattern. Each is of another event, so that every merge is wrong."""
    return JudgedArchive(by_rule(load(corpora, "conflict", split)), lambda one, other: False)


def _same_template(one: Event, other: Event) -> bool | None:
    """The corpus does not link its templates, so their dates, places and victims have to stand in."""
    harmed = [
        (ours, theirs)
        for ours, theirs in product(one.participants, other.participants)
        if {ours.role, theirs.role} <= {"victim", "target", "affected"}
    ]
    days = days_apart(one.date, other.date) if one.date and other.date else None
    if (days or 0) > 1 or (one.place and other.place and not compatible_places(one.place, other.place)):
        return None if any(compatible_participants(*pair) for pair in harmed) else False
    is_named = any(ours.role != "affected" and same_name(ours.name, theirs.name) for ours, theirs in harmed)
    return True if is_named and days == 0 else None

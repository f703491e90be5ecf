"""MUC-4 as NIST distributes it: files of messages, and files of answer keys with 25 numbered slots a template."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pycountry

from chainapp.events import Answers, DateRange, Event, Participant, Place, Role, Submission

FILES = {"train": ("dev-*",), "dev": ("tst1*", "tst2*"), "test": ("tst3*", "tst4*")}  # NIST's "dev" is for training
DATE, LOCATION, TYPE, NAMES, DESCRIPTIONS = 2, 3, 4, 18, 19
ROLE_SLOTS: dict[Role, int] = {"weapon": 6, "perpetrator": 9, "organization": 10, "target": 12, "victim": NAMES}

_MESSAGE_ID = re.compile(r"^((?:DEV|TST\d)-MUC\d-\d{4}).*$", re.MULTILINE)
_SLOT = re.compile(r"^(\d+)\.\s+[A-Z ]+:(?: [A-Z]+)+ {2,}(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)
_COMMENT = re.compile(r"^\s*;.*\n", re.MULTILINE)
_DAY = re.compile(r"\b(\d\d?) (JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]* (?:19)?(\d\d)\b")
_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"')
_ALTERNATIVE = re.compile(r"(?<=\)) / (?=\()")
_KIND = re.compile(r"\([^()]*\)")


def read_split(folder: Path, split: str) -> list[Submission]:
    messages, keys = _contents(folder, split, ""), _contents(folder, split, "key-")
    if not messages or not keys:
        raise SystemExit(f"{folder.parent} has no {split}.jsonl, and {folder} lacks NIST's messages or keys for it.")
    events = defaultdict(list)
    for slots in _templates(keys):
        if slots[1] != "*":
            events[slots[0].split()[0]].append(_event(slots))
    _, *parts = _MESSAGE_ID.split(messages)
    return [
        Submission(id_, text.strip(), published=_dateline_day(text), events=tuple(events[id_]))
        for id_, text in zip(parts[::2], parts[1::2], strict=True)
    ]


def _contents(folder: Path, split: str, prefix: str) -> str:
    paths = sorted(path for pattern in FILES.get(split, ()) for path in folder.rglob(prefix + pattern))
    return "\n".join(path.read_text("latin-1") for path in paths if path.is_file())


def _templates(keys: str) -> list[dict[int, str]]:
    templates: list[dict[int, str]] = []
    for number, value in _SLOT.findall(_COMMENT.sub("", keys)):
        if number == "0":
            templates.append(defaultdict(str))
        templates[-1][int(number)] = value.strip()
    return templates


def _event(slots: dict[int, str]) -> Event:
    types = slots[TYPE].lower().split(" / ")
    dates = tuple(filter(None, map(_date, slots[DATE].split(" / "))))
    places = tuple(place for text in _ALTERNATIVE.split(slots[LOCATION]) for place in _places(text))
    participants = [
        participant for role, slot in ROLE_SLOTS.items() for participant in _participants(role, slots[slot])
    ]
    return Event(
        types[0],
        date=next(iter(dates), None),
        place=next(iter(places), None),
        participants=(*participants, *_participants("affected", slots[DESCRIPTIONS])),
        also=Answers(type=tuple(types[1:]), date=dates[1:], place=places[1:]),
        unlabelled=frozenset({"killed", "wounded"}),
    )


def _participants(role: Role, slot: str) -> Iterator[Participant]:
    for line in slot.splitlines():
        names = [name.replace("\\", "") for name in _QUOTED.findall(line)]
        # "PRESIDENT": "CEREZO" describes a victim who has a name.
        if names and ":" not in _QUOTED.sub("", line):
            yield Participant(role, names[0], aliases=tuple(names[1:]))


def _days(text: str) -> list[datetime.date]:
    return [datetime.datetime.strptime(" ".join(parts), "%d %b %y").date() for parts in _DAY.findall(text)]


def _dateline_day(text: str) -> str:
    return next((day.isoformat() for day in _days(text.partition("--")[0])), "")


def _date(text: str) -> DateRange | None:
    if not (days := _days(text)):
        return None
    return DateRange(None if text.lstrip("(? ").startswith("-") else min(days), max(days))


def _places(text: str) -> Iterator[Place]:
    """COUNTRY: REGION (KIND): TOWN (KIND) - TOWN (KIND) is one place for each town."""
    bare = _KIND.sub("", text[1:-1] if text.startswith("(") else text)
    levels = [re.split(r" [-/] ", level.title()) for level in bare.strip("? ").split(":")]
    country = levels[0][0].strip()
    if country.strip("-*"):
        code = pycountry.countries.search_fuzzy(country)[0].alpha_2
        within = tuple(name.strip() for level in reversed(levels[1:-1]) for name in level)
        yield from (Place(name.strip(), within, code) for name in levels[-1])

"""The small form behind each field of the open event."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, get_args

from django.http import QueryDict

from chainapp.errors import UserError
from chainapp.events import ROLES, Event, Participant, Precision
from chainapp.events.event import Attribution
from chainapp.events.wording import PLACE_PRECISIONS, date_words
from chainapp.nlp.places.lookup import label
from chainapp.review.checking import MAX_NAME_LENGTH
from chainapp.review.correcting.corrections import EditorInput
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.suggestions import Suggestion

KEYS = dict(zip(("type", "date", "place", "killed", "wounded", *ROLES), "1234567890w", strict=True))
HINTS = {
    "new": "Type of the missed event",
    "type": "Type of event",
    "date": "4 March 2024, yesterday, March 2024, before 4 March",
    "place": "Town, province or country",
    "killed": "Empty if unknown",
    "wounded": "Empty if unknown",
    "perpetrator": "Who did it",
    "organization": "The group behind it",
    "target": "The thing that was hit",
    "victim": "A person who is named",
    "affected": "People described but not named",
    "weapon": "What was used",
}
ATTRIBUTED_ROLES = ("perpetrator", "organization")
_PARTS = ("value", "span", "choice", "precision", "coordinates", "role", "attribution")
Line = dict[str, str]


@dataclass
class Editor:
    name: str
    lines: list[Line]
    suggestions: list[Suggestion]
    participants: dict[int, Participant] = field(default_factory=dict)  # by their place among all of the event's
    error: str = ""

    @classmethod
    def of(cls, event: Event, name: str, suggestions: list[Suggestion]) -> "Editor":
        if name not in ROLES:
            return cls(name, [{"value": _words(event, name)}], suggestions)
        participants = {index: one for index, one in enumerate(event.participants) if one.role == name}
        return cls(name, [*_role_lines(event, name), {"role": name}], suggestions, participants)

    roles, attributions, precisions = ROLES, get_args(Attribution), PLACE_PRECISIONS

    @property
    def key(self) -> str:
        return KEYS[self.name]

    @property
    def hint(self) -> str:
        return HINTS[self.name]

    @property
    def is_role(self) -> bool:
        return self.name in ROLES

    @property
    def can_clear(self) -> bool:
        return self.name not in ("type", "new") and any(line.get("value") for line in self.lines)

    @property
    def is_attributed(self) -> bool:
        return self.name in ATTRIBUTED_ROLES or any(one.attribution for one in self.participants.values())


def posted_lines(posted: QueryDict) -> list[Line]:
    rows = zip_longest(*(posted.getlist(part) for part in _PARTS), fillvalue="")
    return [dict(zip(_PARTS, row, strict=True)) for row in rows] or [dict.fromkeys(_PARTS, "")]


def merged_lines(role: str, lines: list[Line], seen: Event, current: Event) -> tuple[list[Line], bool]:
    """A three-way merge of a role's lines, typed over `seen`, with `current`, and whether it had no conflict."""
    base, theirs = _role_lines(seen, role), _role_lines(current, role)
    typed = [
        {"value": line["value"], "role": line["role"] or role, "attribution": line["attribution"]} for line in lines
    ]
    dropped = [line for line in base if line not in typed]
    kept = [dict.fromkeys(_PARTS, "") | line for line in theirs if line not in dropped]
    entered = [line for line, plain in zip(lines, typed, strict=True) if plain not in base or line["span"]]
    return [*kept, *entered], all(line in theirs for line in dropped)


def _role_lines(event: Event, role: str) -> list[Line]:
    return [
        {"value": " ".join(one.name.split()), "role": role, "attribution": one.attribution or ""}
        for one in event.participants
        if one.role == role
    ]


def entries(name: str, lines: list[Line], source: SourceText) -> list[EditorInput]:
    if name not in KEYS:
        raise UserError("An event has no such field.")
    return [_entry(name, line, source) for line in lines or [dict.fromkeys(_PARTS, "")]]


def _entry(name: str, line: Line, source: SourceText) -> EditorInput:
    selection = re.fullmatch("([0-9]{1,9})-([0-9]{1,9})", line["span"])
    span = source.span(int(selection[1]), int(selection[2])) if selection else None
    words = " ".join((span.text if span else line["value"]).split())
    if max(len(words), len(line["coordinates"])) > MAX_NAME_LENGTH or "\0" in words:
        raise UserError(f"A field takes at most {MAX_NAME_LENGTH} printable characters.")
    return EditorInput(
        words,
        span,
        line["choice"],
        _one_of(line["precision"], get_args(Precision)),
        line["coordinates"].strip(),
        _one_of(line["role"] or name, ROLES) if name in ROLES else None,
        _one_of(line["attribution"], get_args(Attribution)),
    )


def _one_of(value: str, allowed: tuple[str, ...]) -> Any:
    if value and value not in allowed:
        raise UserError(f"“{value}” is not one of: {', '.join(allowed)}.")
    return value or None


def _words(event: Event, name: str) -> str:
    if name == "date":
        return date_words(event.date) if event.date else ""
    if name == "place":
        return label(event.place) if event.place else ""
    return "" if getattr(event, name) is None else str(getattr(event, name))

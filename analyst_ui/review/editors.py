"""The small form behind each field of the open event."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any, get_args

from django.http import QueryDict

from analyst_ui.review.keys import slug
from chainapp.errors import UserError
from chainapp.events import ROLES, Event, Field, Participant, Precision
from chainapp.events.comparison import items_of
from chainapp.events.event import Attribution
from chainapp.events.field import LONGEST_TEXT
from chainapp.events.wording import PLACE_PRECISIONS, date_words
from chainapp.nlp.places.lookup import label
from chainapp.review.checking import MAX_NAME_LENGTH
from chainapp.review.correcting.corrections import EditorInput, field_named
from chainapp.review.correcting.source import SourceText
from chainapp.review.correcting.suggestions import Suggestion

HINTS = {
    "new": "Type of the missed event",
    "type": "Type of event",
    "date": "4 March 2024, yesterday, March 2024, before 4 March",
    "place": "Town, province or country",
    "perpetrator": "Who did it",
    "organization": "The group behind it",
    "target": "The thing that was hit",
    "victim": "A person who is named",
    "affected": "People described but not named",
    "weapon": "What was used",
}
KIND_HINTS = {
    "number": "Empty if unknown",
    "choice": "One of the choices",
    "names": "A name in the text",
    "actor": "A name in the register, or a new one",
    "flag": "Yes or no",
    "text": "Any text",
}
ATTRIBUTED_ROLES = ("perpetrator", "organization")
_PARTS = ("value", "span", "choice", "precision", "coordinates", "role", "attribution")
Line = dict[str, str]


@dataclass
class Editor:
    """A field of the open event. Without a `field` it is the type: the event's, or that of a "new" one."""

    name: str
    event: Event
    suggestions: list[Suggestion]
    field: Field | None = None
    key: str = ""
    remark: str = ""  # why it is shown only for its value
    refused: list[Line] | None = None
    error: str = ""
    roles: tuple[Field, ...] = ()  # that a participant can be moved to

    attributions, precisions = get_args(Attribution), PLACE_PRECISIONS

    @property
    def slug(self) -> str:
        return slug(self.name)

    @property
    def title(self) -> str:
        return self.field.title if self.field else "Type" if self.name == "type" else "New event"

    @property
    def kind(self) -> str:
        return str(self.field.kind) if self.field else "type"

    @property
    def hint(self) -> str:
        return HINTS.get(self.name) or KIND_HINTS[self.kind]

    @property
    def value(self) -> Any:
        return self.field.value_in(self.event) if self.field else self.event.type

    @property
    def is_role(self) -> bool:
        return self.name in ROLES

    @property
    def is_list(self) -> bool:
        return bool(self.field and self.field.is_list)

    @property
    def has_row(self) -> bool:
        """Whether it is listed. A field that most events leave empty waits below the others, until it is wanted."""
        return self.value is not None or self.kind not in ("names", "text")

    @cached_property
    def lines(self) -> list[Line]:
        if self.refused is not None:
            return self.refused
        if self.field and self.is_list:
            return [*_item_lines(self.event, self.field), {"role": self.name if self.is_role else ""}]
        return [{"value": _words(self.event, self.field) if self.field else self.event.type}]

    @cached_property
    def items(self) -> dict[int, Participant | Line]:
        """A list's items, by their place in it. A role's are counted among all of the event's participants."""
        if self.is_role:
            return {index: one for index, one in enumerate(self.event.participants) if one.role == self.name}
        return {index: {"name": str(item)} for index, item in enumerate(items_of(self.value))}

    @property
    def can_clear(self) -> bool:
        return bool(self.field) and any(line.get("value") for line in self.lines)

    @property
    def is_attributed(self) -> bool:
        attributed = (one.role for one in self.event.participants if one.attribution)
        return self.name in (*ATTRIBUTED_ROLES, *attributed)


def posted_lines(posted: QueryDict) -> list[Line]:
    rows = zip_longest(*(posted.getlist(part) for part in _PARTS), fillvalue="")
    return [dict(zip(_PARTS, row, strict=True)) for row in rows] or [dict.fromkeys(_PARTS, "")]


def merged_lines(field: Field, lines: list[Line], seen: Event, current: Event) -> tuple[list[Line], bool]:
    """A three-way merge of a list's lines, typed over `seen`, with `current`, and whether it had no conflict."""
    base, theirs = _item_lines(seen, field), _item_lines(current, field)
    role = field.name if field.is_built_in else ""
    typed = [
        {"value": line["value"], "role": line["role"] or role, "attribution": line["attribution"]} for line in lines
    ]
    dropped = [line for line in base if line not in typed]
    kept = [dict.fromkeys(_PARTS, "") | line for line in theirs if line not in dropped]
    entered = [line for line, plain in zip(lines, typed, strict=True) if plain not in base or line["span"]]
    return [*kept, *entered], all(line in theirs for line in dropped)


def _item_lines(event: Event, field: Field) -> list[Line]:
    if not field.is_built_in:
        return [{"value": str(item), "role": "", "attribution": ""} for item in items_of(field.value_in(event))]
    return [
        {"value": " ".join(one.name.split()), "role": one.role, "attribution": one.attribution or ""}
        for one in event.participants
        if one.role == field.name
    ]


def entries(name: str, lines: list[Line], source: SourceText) -> list[EditorInput]:
    longest = LONGEST_TEXT if name != "type" and field_named(name).kind == "text" else MAX_NAME_LENGTH
    return [_entry(name, line, source, longest) for line in lines or [dict.fromkeys(_PARTS, "")]]


def _entry(name: str, line: Line, source: SourceText, longest: int) -> EditorInput:
    selection = re.fullmatch("([0-9]{1,9})-([0-9]{1,9})", line["span"])
    span = source.span(int(selection[1]), int(selection[2])) if selection else None
    words = " ".join((span.text if span else line["value"]).split())
    if max(len(words), len(line["coordinates"])) > longest or "\0" in words:
        raise UserError(f"A field takes at most {longest:,} printable characters.")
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


def _words(event: Event, field: Field) -> str:
    if (value := field.value_in(event)) is None:
        return ""
    if field.kind == "place":
        return label(value)
    return date_words(value) if field.kind == "date" else " ".join(field.words(value).split())

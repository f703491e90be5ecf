"""One field of a codebook: what it holds, and how a value is checked, read and worded."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec.structs import force_setattr

from chainapp.events.comparison import items_of
from chainapp.events.event import ROLES, Event, FieldValue, Span, Value
from chainapp.events.frozen import EMPTY, freeze

Kind = Literal["number", "choice", "names", "actor", "flag", "text", "date", "place"]
KINDS: tuple[Kind, ...] = ("number", "choice", "names", "actor", "flag", "text")  # those that a desk's own can have
BUILT_IN: Mapping[str, Kind] = {
    "date": "date",
    "place": "place",
    "killed": "number",
    "wounded": "number",
    **dict.fromkeys(ROLES, "names"),
}
LARGEST_NUMBER = 10**15  # below 2**53, so that JavaScript and spreadsheets hold it exactly
LONGEST_ITEM = 500
LONGEST_TEXT = 32_767  # what a spreadsheet's cell holds
MOST_ITEMS = 200
_NUMBER = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}((,\d{3})+|( \d{3})+))?(\.\d+)?([eE][-+]?\d+)?")
_FLAGS = {**dict.fromkeys(("true", "yes", "y", "1"), True), **dict.fromkeys(("false", "no", "n", "0"), False)}


class Field(Value, frozen=True, forbid_unknown_fields=True):
    """A column of the desk's table. A built-in one needs only its name, and keeps its own key in an event."""

    name: str
    kind: Kind | None = None  # never None in a Codebook
    label: str = ""  # shown in place of the name
    description: str = ""
    types: tuple[str, ...] = ()  # it applies to these and those below them. With none, to all
    unit: str = ""
    many: bool = False  # whether a choice holds a list
    choices: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()  # its earlier names
    former_choices: Mapping[str, str] = EMPTY  # a renamed choice -> today's

    def __post_init__(self) -> None:
        freeze(self, "former_choices")
        if self.kind is None:
            force_setattr(self, "kind", BUILT_IN.get(self.name))

    @property
    def is_built_in(self) -> bool:
        return self.name in BUILT_IN

    @property
    def is_list(self) -> bool:
        return self.kind == "names" or self.many

    @property
    def title(self) -> str:
        """What pages call it: "homes_destroyed" is "Homes destroyed"."""
        words = self.name.replace("_", " ")
        return self.label or words[:1].upper() + words[1:]

    def value_in(self, event: Event) -> Any:
        """Its value, or None. A role gives a tuple of names, a date a DateRange, and a place a Place."""
        if self.name in ROLES:
            return tuple(one.name for one in event.participants if one.role == self.name) or None
        return getattr(event, self.name) if self.is_built_in else event.fields.get(self.name)

    def cleared_in(self, event: Event) -> Event:
        """The event without its value, evidence or runners-up."""
        if not self.is_built_in:
            return event.without_fields([self.name])
        if self.name in ROLES:
            kept, near = (
                tuple(one for one in holder.participants if one.role != self.name)
                for holder in (event, event.runners_up)
            )
            return event.but(participants=kept, runners_up=event.runners_up.but(participants=near))
        keys = (self.name, f"{self.name}_span") if self.kind == "number" else (self.name,)
        return event.but(**dict.fromkeys(keys), runners_up=event.runners_up.but(**{self.name: ()}))

    def set_in(self, event: Event, value: object, spans: Iterable[Span] = ()) -> Event:
        """The event with a checked value in this field, which is one of the desk's own."""
        checked = self.checked(value)
        return event.with_field(self.name, checked, () if checked is None else spans)

    def checked(self, value: object, any_choice: bool = False) -> FieldValue | None:
        """A value from JSON, a cell or a form, as it is stored. Raises ValueError, saying what was expected.

        Blank is unknown. In a string, the items of a list have semicolons between them.
        """
        if isinstance(value, str) and self.is_list and value not in self.choices:
            value = value.split(";")
        given = value if isinstance(value, list | tuple) else [value]
        items = tuple(dict.fromkeys(self._item(item, any_choice) for item in given if not _is_blank(item)))
        if len(items) > (MOST_ITEMS if self.is_list else 1):
            raise ValueError(f"“{self.name}” holds {f'at most {MOST_ITEMS} values' if self.is_list else 'one value'}")
        return None if not items else tuple(map(str, items)) if self.is_list else items[0]

    def updated(self, value: FieldValue | None) -> FieldValue | None:
        """A stored value as the field holds it now that choices were renamed or its kind changed. It loses none."""
        try:
            is_single_text = self.kind == "text" and not isinstance(value, str | None)
            return self.checked(self.words(value) if is_single_text else value, any_choice=True)
        except ValueError:
            return value

    def words(self, value: FieldValue | None) -> str:
        """A value as text that `checked` reads back. Unknown is blank."""
        return "; ".join(("yes" if item else "no") if isinstance(item, bool) else str(item) for item in items_of(value))

    def _item(self, item: object, any_choice: bool) -> FieldValue:
        if not isinstance(item, str | int | float):
            raise ValueError(f"“{self.name}” cannot hold {str(item)[:40]}")
        text = str(int(item) if isinstance(item, float) and item.is_integer() else item).replace("\0", "").strip()
        if self.kind == "number":
            return self._number(" ".join(text.split()))
        if self.kind == "flag":
            if text.lower() not in _FLAGS:
                raise ValueError(f"“{self.name}” is yes or no, and not “{text[:40]}”")
            return _FLAGS[text.lower()]
        if len(text) > (longest := LONGEST_TEXT if self.kind == "text" else LONGEST_ITEM):
            raise ValueError(f"a value of “{self.name}” has at most {longest:,} characters")
        if self.kind == "text":
            return text
        return self._choice(" ".join(text.split()), any_choice) if self.kind == "choice" else " ".join(text.split())

    def _number(self, text: str) -> int | float:
        try:
            number = float(re.sub("[, ]", "", text)) if _NUMBER.fullmatch(text) else math.nan
        except ValueError:
            number = math.nan
        if not abs(number) <= LARGEST_NUMBER:
            raise ValueError(f"“{self.name}” is a number such as 120 or 6.4, and not “{text[:40]}”")
        return int(number) if number.is_integer() else number

    def _choice(self, text: str, any_choice: bool) -> str:
        if text in self.choices:
            return text
        known = {**self.former_choices, **{choice: choice for choice in self.choices}}
        found = next((choice for name, choice in known.items() if name.casefold() == text.casefold()), None)
        if found is None and not any_choice:
            some = ", ".join(self.choices[:12]) + ("…" if len(self.choices) > 12 else "")
            raise ValueError(f"“{text[:40]}” is not a choice of “{self.name}”, which has: {some}")
        return found or text


def _is_blank(item: object) -> bool:
    """A data frame writes unknown as NaN."""
    return item is None or item != item or (isinstance(item, str) and not item.replace("\0", "").strip())

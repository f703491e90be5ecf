"""What a query needs to know of a field."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import Q

from chainapp.ask.words import words_for
from chainapp.events import Field
from chainapp.models import EventRecord

FieldKind = Literal["choice", "names", "number", "date", "text"]
WHOLE_EVENT = ("id", "data", "combined")
_BE = ("was", "were", "are", "have been")  # as in "homes were destroyed"


@dataclass(frozen=True)
class QueryField:
    """A row needs only its first four entries. The others make it quicker, or its words better."""

    name: str
    kind: FieldKind
    label: str  # a noun
    read: Callable[[EventRecord], Sequence[Any]] | None  # the incident's values, of which an unknown field has none
    columns: tuple[str, ...] = WHOLE_EVENT  # that `read` needs
    where: Callable[[str], Q] | None = None  # the events with one value. Without it, each event is read
    known: Q | None = None  # the events with any value
    expression: Any = None  # to order by in the database
    wording: str = ""  # a condition in words, with {} for its values
    choices: Callable[[], Iterable[str]] = tuple  # the values that a question may name
    is_time: bool = False  # so that its groups come in their own order
    own: Field | None = None  # in the codebook, if it is one of the desk's own

    @property
    def nouns(self) -> list[str]:
        """What a question may call it. A "+" stands for its plural too."""
        if not self.own:
            return words_for("fields", self.name)
        names = dict.fromkeys([self.label, self.own.name.replace("_", " ").lower()])
        passive = [name.replace(" ", f" {verb} ") for name in names if name.count(" ") == 1 for verb in _BE]
        return [*passive, *(form for name in names for form in (name, f"{name.removesuffix('s')}+"))]

"""What a question gets back."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from chainapp.ask.answer_types import ROLES_OF
from chainapp.ask.query import TableQuery
from chainapp.events import DateRange, Event, Participant, Place
from chainapp.events.event import Attribution
from chainapp.nlp.places.countries import country_name

DONT_KNOW = "I don't know."
SUSPECTED = " (suspected)"
Basis = Literal["reviewed", "unreviewed", "text", "inferred"]  # surest first


class Evidence(Struct, frozen=True):
    """A sentence, and the event that it tells of if there is one."""

    document: int
    name: str  # the id or file name that the document came with
    title: str
    event: int | None
    start: int
    end: int
    text: str  # empty where the document does not have the name that the event gives


class Hop(Struct, frozen=True):
    """One node of a path, and the relation that leads to it."""

    relation: str
    name: str
    document: int | None = None
    event: int | None = None


class Answer(Struct, frozen=True):
    answer: str
    basis: Basis
    evidence: list[Evidence]
    events: int = 0  # that give this answer
    path: list[Hop] = []
    number: float | None = None  # the measure, of all the events or of the group that `answer` names
    attribution: Attribution | None = None
    marked_wrong: bool = False  # by more analysts than marked it right


class PredictedLink(Struct, frozen=True):
    """A link that no document states. It stays out of the event until an analyst accepts it."""

    answer: str
    event: int
    revision: int
    share: float  # its weight among the country's groups, and any that is not on record
    grounds: str
    path: list[Hop]
    inferred: bool = True


class Reply(Struct):
    answers: list[Answer] = []  # best first
    suggestions: list[PredictedLink] = []
    filter: dict[str, str] | None = None  # behind a count or a list, as the events page takes it
    note: str = ""
    caution: str = ""  # that a total may count one occurrence twice
    query: TableQuery | None = None
    query_words: str = ""

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self) | {"note": self.message}

    @property
    def message(self) -> str:
        return f"{self.caution} {self.note}".strip() if self.answers else f"{DONT_KNOW} {self.note}".strip()


def name_answer(participant: Participant) -> str:
    return " ".join(participant.name.split()) + SUSPECTED * (participant.attribution == "suspected")


def bare(answer: str) -> str:
    return answer.removesuffix(SUSPECTED)


def date_answer(date: DateRange) -> str:
    if date.start is None:
        return f"on or before {date.end}"
    return str(date.end) if date.start == date.end else f"{date.start} to {date.end}"


def place_answer(place: Place) -> str:
    country = country_name(place.country) if place.country else ""
    return ", ".join(dict.fromkeys(filter(None, [place.name, *place.within[:1], country])))


def event_answer(event: Event) -> str:
    """An event in a line: "Bombing affecting the embassy by the Red Front in Lima, Peru (1990-03-05): 3 killed"."""
    parts = [event.type.capitalize()]
    for link, roles in (("affecting", ROLES_OF["target"]), ("by", ROLES_OF["perpetrator"])):
        parts += [f"{link} {name_answer(one)}" for role in roles for one in event.named(role)][:1]
    parts += [f"in {place_answer(event.place)}"] if event.place else []
    parts += [f"({date_answer(event.date)})"] if event.date else []
    tolls = [f"{toll:,} {name}" for name in ("killed", "wounded") if (toll := getattr(event, name))]
    return ": ".join(filter(None, [" ".join(parts), ", ".join(tolls)]))

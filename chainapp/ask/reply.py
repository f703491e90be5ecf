"""What a question gets back."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from chainapp.ask.answer_types import ROLES_OF, AnswerType
from chainapp.events import DateRange, Event, Place
from chainapp.nlp.places.countries import country_name

DONT_KNOW = "I don't know."
Basis = Literal["reviewed", "unreviewed", "text", "inferred"]  # surest first


class Evidence(Struct, frozen=True):
    """A sentence, and the event that it tells of if there is one."""

    document: int
    name: str  # the id or file name that the document came with
    title: str
    event: int | None
    start: int
    end: int
    text: str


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


class PredictedLink(Struct, frozen=True):
    """A link that no document states. It stays out of the event until an analyst accepts it."""

    answer: str
    event: int
    revision: int
    share: float  # of the walks that ended at a group
    path: list[Hop]
    inferred: bool = True


class Reply(Struct):
    answers: list[Answer] = []  # best first
    suggestions: list[PredictedLink] = []
    filter: dict[str, str] | None = None  # behind a count or a list, as the events page takes it
    note: str = ""

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self) | {"note": self.message}

    @property
    def message(self) -> str:
        return self.note if self.answers else f"{DONT_KNOW} {self.note}".strip()


def values_of(event: Event, answer_type: AnswerType) -> list[tuple[str, float]]:
    """The answers that an event gives, each with a weight that is lower for a vaguer one."""
    date, place = event.date, event.place
    if answer_type in ROLES_OF:
        named = [(rank, one) for rank, role in enumerate(ROLES_OF[answer_type]) for one in event.named(role)]
        return [(" ".join(one.name.split()), 0.4**rank) for rank, one in named]
    if answer_type == "date" and date:
        return [(date_answer(date), 1.0 if date.start == date.end else 0.5 if date.start else 0.2)]
    if answer_type == "place" and place:
        return [(answer := place_answer(place), 1.0 if "," in answer or not place.country else 0.3)]
    if answer_type == "country" and place and place.country:
        return [(country_name(place.country), 1.0)]
    if answer_type in ("killed", "wounded") and (toll := getattr(event, answer_type)) is not None:
        return [(str(toll), 1.0)]
    return [(event_answer(event), 1.0)] if answer_type == "events" else []


def date_answer(date: DateRange) -> str:
    if date.start is None:
        return f"on or before {date.end}"
    return str(date.end) if date.start == date.end else f"{date.start} to {date.end}"


def place_answer(place: Place) -> str:
    country = country_name(place.country) if place.country else ""
    return ", ".join(dict.fromkeys(filter(None, [place.name, *place.within[:1], country])))


def event_answer(event: Event) -> str:
    """An event in a line: "Bombing affecting the embassy by the Red Front in Lima, Peru (1990-03-05)"."""
    links: dict[str, AnswerType] = {"affecting": "target", "by": "perpetrator", "in": "place"}
    parts = [
        f"{link} {values[0][0]}" for link, answer_type in links.items() if (values := values_of(event, answer_type))
    ]
    return " ".join([event.type.capitalize(), *parts, *([f"({date_answer(event.date)})"] if event.date else [])])

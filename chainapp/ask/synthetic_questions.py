"""Questions to train on, made from reviewed events, and the reward of an answer to one."""

import random
import re
import string
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from chainapp.ask.answer_types import ROLES_OF, AnswerType
from chainapp.ask.question import Question
from chainapp.ask.reply import bare, date_answer
from chainapp.core.folding import fold
from chainapp.events import Event

Templates = Mapping[AnswerType, Sequence[str]]

# {whom} is a victim or a target, with the place or the month where its name alone would not say which.
TEMPLATES: Templates = {
    "perpetrator": (
        "Who {did} {whom}?",
        "Who was responsible for the {deed} of {whom}?",
        "Which group carried out the {deed} of {whom}?",
        "Tell me who is accused of the {deed} of {whom}.",
    ),
    "place": ("Where was {whom} {done}?", "Where did the {deed} of {whom} take place?", "Where did {who} {do} {whom}?"),
    "date": ("When was {whom} {done}?", "On what date did the {deed} of {whom} happen?", "When did {who} {do} {whom}?"),
    "victim": ("Who was {done} in {place} in {month}?", "Whom did {who} {do} in {place}?"),
    "target": ("What was {done} in {place} on {day}?", "What did {who} {do} in {place} in {month}?"),
    "weapon": ("What weapon was used against {whom}?",),
    "killed": ("How many people died in the {deed} in {place} in {month}?",),
    "wounded": ("How many people were injured in the {deed} in {place} in {month}?",),
}
# The verb, its past, its participle and its noun.
_VERBS = {
    "attack": "attack attacked attacked attack",
    "assassination": "kill killed killed killing",
    "bombing": "bomb bombed bombed bombing",
    "shooting": "shoot shot shot shooting",
    "shelling": "shell shelled shelled shelling",
    "kidnapping": "kidnap kidnapped kidnapped kidnapping",
    "arson": "burn burned burned burning",
    "robbery": "rob robbed robbed robbery",
    "arrest": "arrest arrested arrested arrest",
}
_ANSWER_WORD = re.compile(r"\d{4}-\d\d-\d\d|\w+")
_STOP_WORDS = {"the", "a", "an", "of", "on", "or", "before", "to"}


@dataclass(frozen=True)
class QAExample:
    """A question with its right answers, and any that analysts rated wrong."""

    question: Question
    right: tuple[str, ...]
    wrong: tuple[str, ...] = ()

    def reward(self, answer: str) -> float:
        """The answer's best F1 against the right answers, or -1 if an analyst rated it wrong."""
        if any(f1(answer, wrong) == 1 for wrong in self.wrong):
            return -1.0
        return max((f1(answer, right) for right in self.right), default=0.0)


def f1(answer: str, right: str) -> float:
    """Token F1, as in SQuAD. A date is one token, and what follows a comma is left out: it only locates a place."""
    one, other = (
        Counter(word for word in _ANSWER_WORD.findall(fold(bare(text).split(",")[0])) if word not in _STOP_WORDS)
        for text in (answer, right)
    )
    return 2 * (one & other).total() / (one.total() + other.total() or 1)


def questions_about(event: Event, wordings: Templates, rng: random.Random) -> Iterator[tuple[AnswerType, str]]:
    """One question of each kind that the event has an answer to."""
    for answer_type, templates in wordings.items():
        slots = _slots(event, answer_type, rng)
        fitting = [
            one for one in templates if {name for _, name, *_ in string.Formatter().parse(one) if name} <= set(slots)
        ]
        if fitting and right_answers(event, answer_type):
            yield answer_type, rng.choice(fitting).format_map(slots).replace("attack of", "attack on")


def right_answers(event: Event, answer_type: AnswerType) -> tuple[str, ...]:
    if answer_type in ROLES_OF:
        people = [one for one in (*event.participants, *event.also.participants) if one.role in ROLES_OF[answer_type]]
        return tuple(name for one in people for name in (one.name, *one.aliases))
    if answer_type == "date":
        dates = [date for date in (event.date, *event.also.date) if date]
        return tuple(map(date_answer, dates)) if event.date and event.date.start else ()
    if answer_type == "place":
        return tuple(name for one in (event.place, *event.also.place) if one for name in (one.name, *one.within))
    toll = getattr(event, answer_type)
    return () if toll is None else (str(toll),)


def _slots(event: Event, answer_type: AnswerType, rng: random.Random) -> dict[str, str]:
    verbs = _VERBS[event.type].split() if event.type in _VERBS else ["affect", "affected", "affected", event.type]
    slots = dict(zip(("do", "did", "done", "deed"), verbs, strict=True))
    if event.place and answer_type != "place":
        slots["place"] = event.place.name
    if event.date and event.date.start and answer_type != "date":
        day = event.date.end
        slots["month"] = f"{day:%B} {day.year}"
        slots |= {"day": f"{day.day} {slots['month']}"} if event.date.start == day else {}
    if agents := event.named("organization") or event.named("perpetrator"):
        slots["who"] = _as_typed(agents[0].name, agents[0].role == "organization")
    if victims := event.named("victim"):
        slots["whom"] = _as_typed(rng.choice(victims).name, is_name=True)
    elif things := event.named("target") or event.named("affected"):
        which = [f" in {slots[name]}" for name in ("place", "month") if name in slots]
        name = _as_typed(rng.choice(things).name, is_name=False).removeprefix("the ")
        slots["whom"] = f"the {name}" + "".join(which[: rng.randint(1, 2)])
    return slots


def _as_typed(name: str, is_name: bool) -> str:
    """A name as a person would type it. Nobody asks in capitals, even of a wire report that is written in them."""
    name = " ".join(name.split())
    return name if not name.isupper() else name.title() if is_name else name.lower()

"""Making an event of a story."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from chainapp.events import Answers, DateRange, Event, Participant
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.counting import tolls_of
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.scenes import scenes_of
from chainapp.extraction.rules.setting import Setting, dates_of
from chainapp.extraction.rules.stories import Story

T = TypeVar("T")
_CHOICES = 4  # a value and its runners-up
_SUREST = 0.9  # rules alone are never certain


def event_of(reading: RuleContext, story: Story, participants: tuple[Participant, ...]) -> Event:
    """Stories must be given in order, since each may take its day and place from the one before."""
    dates, places = _dates(reading, story), _distinct(scenes_of(reading, story), lambda mention: mention.place.name)
    story.setting = Setting(next(iter(dates), None), next(iter(places), None))
    names = [mention.place for mention in places]
    killed, wounded = (dict(_distinct(toll.items(), lambda pair: pair[0])) for toll in tolls_of(reading, story))
    told = story.told
    hits = sorted(
        (hit for clause in told for hit in clause.hits), key=lambda hit: (hit.type != story.type, hit.is_weak)
    )
    odds = max(clause.odds for clause in told) + 0.3 * min(len(told) - 1, 2)
    return Event(
        type=story.type,
        date=story.setting.date,
        place=next(iter(names), None),
        participants=participants,
        killed=next(iter(killed), None),
        wounded=next(iter(wounded), None),
        confidence=round(_SUREST / (1 + math.exp(-0.7 * odds)), 2),
        type_span=reading.text.span(hits[0].tokens.start, hits[0].tokens.stop),
        killed_span=next(iter(killed.values()), None),
        wounded_span=next(iter(wounded.values()), None),
        runners_up=Answers(
            type=tuple(_distinct([story.type, *(hit.type for hit in hits)], str)[1:]),
            date=tuple(dates[1:]),
            place=tuple(names[1:]),
            killed=tuple(killed)[1:],
            wounded=tuple(wounded)[1:],
        ),
    )


def _distinct(values: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    first: dict[Hashable, T] = {}
    for value in values:
        first.setdefault(key(value), value)
    return list(first.values())[:_CHOICES]


def _tells(reading: RuleContext, clause: Clause) -> bool:
    """Whether it is about the event itself, and not about what people said or did afterwards."""
    return bool(clause.hits or reading.casualties(clause.tokens)) or reading.has("happened", clause.tokens)


def _dates(reading: RuleContext, story: Story) -> list[DateRange]:
    """The likeliest first. With none stated, it happened on or before the day of writing."""
    sentence = story.lead_sentence(reading)
    telling = [*story.clauses[:2], *(clause for clause in story.clauses[2:] if _tells(reading, clause))]
    is_same_day = reading.has("same day", sentence.tokens) or not reading.has("apart", sentence.tokens)
    inherited = story.previous.setting.date if story.previous and is_same_day else None
    ranked = [
        story.setting.date,
        *(when for when in dates_of(reading, sentence) if not reading.is_long(when)),
        *(when for clause in telling for when in dates_of(reading, clause) if not reading.is_long(when)),
        inherited,
        DateRange(None, reading.today) if reading.today else None,
        *(when for clause in story.clauses for when in dates_of(reading, clause)),
    ]
    return _distinct(filter(None, ranked), lambda when: (when.start, when.end))

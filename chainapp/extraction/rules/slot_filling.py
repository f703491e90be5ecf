"""Slot filling: choosing an event's date, place and tolls from its story."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from chainapp.events import Answers, DateRange, Event, Participant
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.scenes import scenes_of
from chainapp.extraction.rules.setting import Setting, dates_of
from chainapp.extraction.rules.stories import Story
from chainapp.extraction.rules.tolls import tolls_of

T = TypeVar("T")
_MAX_CANDIDATES = 4  # a value and its runners-up
_MAX_CONFIDENCE = 0.9  # rules alone are never certain


def event_of(context: RuleContext, story: Story, participants: tuple[Participant, ...]) -> Event:
    """Build a story's event. Call it on stories in order: each may take its day and place from the one before."""
    dates, places = _dates(context, story), _distinct(scenes_of(context, story), lambda mention: mention.place.name)
    story.setting = Setting(next(iter(dates), None), next(iter(places), None))
    names = [mention.place for mention in places]
    killed, wounded = (dict(_distinct(toll.items(), lambda pair: pair[0])) for toll in tolls_of(context, story))
    hits = sorted(
        (hit for clause in story.trigger_clauses for hit in clause.hits),
        key=lambda hit: (hit.type != story.type, hit.is_weak),
    )
    return Event(
        type=story.type,
        date=story.setting.date,
        place=next(iter(names), None),
        participants=participants,
        killed=next(iter(killed), None),
        wounded=next(iter(wounded), None),
        confidence=round(_MAX_CONFIDENCE / (1 + math.exp(-0.7 * story.log_odds)), 2),
        type_span=context.text.span(hits[0].tokens.start, hits[0].tokens.stop),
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
    return list(first.values())[:_MAX_CANDIDATES]


def _tells(context: RuleContext, clause: Clause) -> bool:
    """Whether the clause is about the event itself, and not about what people said or did afterwards."""
    return bool(clause.hits or context.casualties(clause.tokens)) or context.has("happened", clause.tokens)


def _dates(context: RuleContext, story: Story) -> list[DateRange]:
    """The story's candidate dates, the likeliest first. With none stated, it is on or before the day of writing."""
    sentence = story.lead_sentence(context)
    telling = [*story.clauses[:2], *(clause for clause in story.clauses[2:] if _tells(context, clause))]
    is_same_day = context.has("same day", sentence.tokens) or not context.has("apart", sentence.tokens)
    today, previous = context.day_at(sentence.tokens.start), story.previous
    follows_on = previous and is_same_day and context.day_at(previous.clauses[0].tokens.start) == today
    inherited = previous.setting.date if previous and follows_on else None
    ranked = [
        story.setting.date,
        *(when for when in dates_of(context, sentence) if not context.is_long(when)),
        *(when for clause in telling for when in dates_of(context, clause) if not context.is_long(when)),
        inherited,
        DateRange(None, today) if today else None,
        *(when for clause in story.clauses for when in dates_of(context, clause)),
    ]
    return _distinct(filter(None, ranked), lambda when: (when.start, when.end))

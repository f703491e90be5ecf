"""Making an event of a story."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import TypeVar

from chainapp.events import Answers, DateRange, Event, Participant, Span
from chainapp.gazetteers.clauses import Clause
from chainapp.gazetteers.kinship import HARMLESS
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.setting import Setting, dates_of, fineness, is_same_area, places_of
from chainapp.gazetteers.stories import Story
from chainapp.places.mentions import Mention
from chainapp.text.tolls import Kind, total

T = TypeVar("T")
_CHOICES = 4  # a value and its runners-up
_SUREST = 0.9  # rules alone are never certain
_SURE = 0.65  # that words name a place
_OPENING = range(400)  # the tokens in which a text says where it is set


def event_of(reading: Reading, story: Story, participants: tuple[Participant, ...]) -> Event:
    """Stories must be given in order, since each may take its day and place from the one before."""
    dates, places = _dates(reading, story), _places(reading, story)
    story.setting = Setting(next(iter(dates), None), next(iter(places), None))
    names = [mention.place for mention in places]
    killed, wounded = _tolls(reading, story, "killed"), _tolls(reading, story, "wounded")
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


def _whole_sentence(reading: Reading, story: Story) -> Clause:
    lead = story.told[0]
    return replace(lead, tokens=reading.around(lead.tokens, 60, 60))


def _tells(reading: Reading, clause: Clause) -> bool:
    """Whether it is about the event itself, and not about what people said or did afterwards."""
    return bool(clause.hits or reading.casualties(clause.tokens)) or reading.has("happened", clause.tokens)


def _dates(reading: Reading, story: Story) -> list[DateRange]:
    """The likeliest first. With none stated, it happened on or before the day of writing."""
    sentence = _whole_sentence(reading, story)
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


def _places(reading: Reading, story: Story) -> list[Mention]:
    """The likeliest first."""
    own = [mention for clause in story.clauses for mention in places_of(reading, clause)]
    sites = [mention for mention in own if mention.role == "site"]
    opening = sorted(reading.places.within(_OPENING), key=lambda found: (found.role != "site", -round(found.score, 1)))
    dateline = sorted((mention for mention in opening if mention.role == "dateline"), key=fineness, reverse=True)
    inherited = story.previous.setting.place if story.previous else None
    stated = filter(None, [story.setting.place, *places_of(reading, _whole_sentence(reading, story))])
    sure_sites = [site for site in sites if site.score >= _SURE]
    ranked = [*stated, *filter(None, [inherited]), *sure_sites, *dateline, *own, *opening]
    if ranked:
        ranked = [*_better_than(reading, ranked[0], sure_sites, dateline)[:1], *ranked]
    return _distinct(ranked, lambda mention: mention.place.name)


def _better_than(reading: Reading, first: Mention, sites: list[Mention], dateline: list[Mention]) -> list[Mention]:
    """Towns that the rest of the story gives, when the first choice is only a country, or a street or a park."""
    datelined = [town for town in dateline if town.is_town and town.place.country == first.place.country]
    if datelined and reading.has("capital", reading.around(first.tokens, 3, 3)) and not first.is_town:
        return datelined
    is_quarter = reading.has("quarters", reading.around(first.tokens, 2, 1))
    if is_quarter and dateline and not first.is_qualified:
        return [town for town in dateline if town.is_town]
    is_slight = first.score < _SURE and not first.is_qualified
    if first.is_town and not (is_slight or is_quarter):
        return []
    # A dateline is where the writer was. That is the scene only if nothing but a heading says otherwise.
    is_in_heading = bool(dateline) and first.tokens.start < dateline[0].tokens.start
    towns = [*sites, *dateline] if is_slight or is_in_heading else sites
    towns = [town for town in towns if town.is_town and town.place.lat and town.place.name != first.place.name]
    return [town for town in towns if is_same_area(town.place, first.place)]


def _tolls(reading: Reading, story: Story, kind: Kind) -> dict[int, Span]:
    """The likeliest first: the latest total, then the first figure that the body states, then any that is implied."""
    ranked = []
    for clause in story.clauses if story.type not in HARMLESS else ():
        mentions = [toll for toll in reading.tolls.within(clause.tokens) if toll.kind == kind]
        if (count := total(mentions)) is not None:
            best = max(mentions, key=lambda toll: (toll.count is not None, toll.count))
            is_implied = not any(toll.is_firm for toll in mentions)
            rank = not best.is_latest, is_implied, is_implied and count < 2, reading.is_heading(clause.tokens)
            ranked.append((rank, count, best.span))
    ranked.sort(key=lambda toll: toll[0])
    return {count: span for _, count, span in _distinct(ranked, lambda toll: toll[1])}

"""Making an event of a story."""

import math
from itertools import groupby

from chainapp.events import Answers, DateRange, Event, Place, Span
from chainapp.gazetteers.clauses import Clause
from chainapp.gazetteers.kinship import HARMLESS
from chainapp.gazetteers.participants import Casting
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.setting import dates_of, fineness, is_same_area, places_of
from chainapp.gazetteers.stories import Story
from chainapp.places.mentions import Mention
from chainapp.text.tolls import Kind, total

_RUNNERS_UP = 3
_SUREST = 0.9  # rules alone are never certain


def event_of(reading: Reading, story: Story, casting: Casting) -> Event:
    told = [clause for clause in story.clauses if clause.hits]
    type_ = _refined_type(reading, story)
    trigger = min((clause.trigger for clause in told), key=lambda hit: (hit.type != type_, hit.is_weak))
    dates, places = _dates(reading, story), _places(reading, story)
    killed, wounded = (_tolls(reading, story, kind) for kind in ("killed", "wounded"))
    odds = max(clause.odds for clause in told) + 0.3 * min(len(told) - 1, 2)
    return Event(
        type=type_,
        date=next(iter(dates), None),
        place=next(iter(places), None),
        participants=casting.of(story, type_),
        killed=killed[0][0] if killed else None,
        wounded=wounded[0][0] if wounded else None,
        confidence=round(_SUREST / (1 + math.exp(-0.7 * odds)), 2),
        type_span=reading.text.span(trigger.tokens.start, trigger.tokens.stop),
        killed_span=killed[0][1] if killed else None,
        wounded_span=wounded[0][1] if wounded else None,
        runners_up=Answers(
            type=tuple(dict.fromkeys(hit.type for clause in told for hit in clause.hits if hit.type != type_))[
                :_RUNNERS_UP
            ],
            date=tuple(dates[1 : 1 + _RUNNERS_UP]),
            place=tuple(places[1 : 1 + _RUNNERS_UP]),
            killed=tuple(count for count, _ in killed[1 : 1 + _RUNNERS_UP]),
            wounded=tuple(count for count, _ in wounded[1 : 1 + _RUNNERS_UP]),
        ),
    )


def _refined_type(reading: Reading, story: Story) -> str:
    """What the rest of the story says of a trigger that could be several things."""

    def says(name: str) -> bool:
        return any(reading.has(name, clause.tokens) for clause in story.clauses)

    def shows(type_: str) -> bool:
        found = (sign for clause in story.clauses for sign in reading.signs.within(clause.tokens))
        return any(type_ in types and reading.starts("weapons", tokens.start) for tokens, types in found)

    lead = next(clause for clause in story.clauses if clause.hits)
    if story.type == "bombing" and reading.has("from the air", lead.tokens):
        return "shelling"
    if story.type == "bombing" and says("by accident") and not shows("bombing"):
        return "accident"
    if story.type == "assassination" and reading.language != "en" and not says("prominent"):
        return (
            "shooting" if any(hit.type == "shooting" for clause in story.clauses for hit in clause.hits) else "attack"
        )
    if story.type == "attack" and all(hit.is_weak for clause in story.clauses for hit in clause.hits):
        return next((type_ for type_ in ("shelling", "bombing", "shooting") if shows(type_)), "attack")
    return story.type


def _dates(reading: Reading, story: Story) -> list[DateRange]:
    """The likeliest first."""
    followers = [(clause, when) for clause in story.clauses for when in dates_of(reading, clause)]
    telling = [
        when
        for clause, when in followers
        if clause.hits
        or reading.casualties(clause.tokens)
        or clause is story.clauses[-1 if len(story.clauses) < 3 else 1]
    ]
    shared = _shared_date(reading, story)
    fallback = [DateRange(None, reading.today)] if reading.today else []
    ranked = [*filter(None, [story.date]), *shared, *telling, *fallback, *(when for _, when in followers)]
    return (
        list({(when.start, when.end): when for when in reversed(ranked)}.values())[::-1] if False else _distinct(ranked)
    )


def _distinct(dates: list[DateRange]) -> list[DateRange]:
    first: dict[object, DateRange] = {}
    for when in dates:
        first.setdefault((when.start, when.end), when)
    return list(first.values())


def _shared_date(reading: Reading, story: Story) -> list[DateRange]:
    """That of the sentence, or of the event just told if this one is told as part of the same day."""
    lead = next(clause for clause in story.clauses if clause.hits)
    sentence = reading.text.sentence_around(lead.tokens.start)
    if dates := dates_of(reading, Clause(sentence, lead.hits, lead.type)):
        return dates[:1]
    sibling = story.sibling
    is_same_day = (
        reading.has("same day", sentence)
        or not reading.has("new event", sentence)
        or reading.starts("new event", sentence.start)
    )
    if sibling and is_same_day:
        story.date = story.date or sibling.date
        return [sibling.date] if sibling.date else []
    return []


def _places(reading: Reading, story: Story) -> list[Place]:
    """The likeliest first, by name and span alone: placing them on the map is the geocoder's work."""
    lead = next(clause for clause in story.clauses if clause.hits)
    sentence = Clause(reading.text.sentence_around(lead.tokens.start), lead.hits, lead.type)
    own = [mention for clause in story.clauses for mention in places_of(reading, clause)]
    sites = [mention for mention in own if mention.role == "site"]
    sibling = [story.sibling.place] if story.sibling and story.sibling.place else []
    opening = reading.places.within(range(400))
    dateline = [mention for mention in opening if mention.role == "dateline"]
    others = sorted(opening, key=lambda mention: (mention.role != "site", -round(mention.score, 1)))
    ranked: list[Mention] = [
        *filter(None, [story.place]),
        *places_of(reading, sentence),
        *sibling,
        *sites,
        *dateline,
        *own,
        *others,
    ]
    if ranked and (finer := _finer(ranked[0], sites)):
        ranked.insert(0, finer)
    if ranked and ranked[0].place.lat is None and not ranked[0].is_qualified and ranked[0].score < 0.5:
        # A name that nothing vouches for, such as a street or a park, gives way to a known town.
        ranked = [*[m for m in (*sites, *dateline) if m.place.precision in {"town", "near"}][:1], *ranked]
    story.place = next(iter(ranked), None)
    names: dict[str, Place] = {}
    for mention in ranked:
        names.setdefault(mention.place.name, Place(mention.place.name, span=mention.place.span))
    return list(names.values())


def _finer(place: Mention, sites: list[Mention]) -> Mention | None:
    """A town for an event that its first sentence puts only in a country or a province."""
    inside = (site for site in sites if site.place.lat is not None and is_same_area(site.place, place.place))
    return next((site for site in inside if fineness(site) > fineness(place) + 0.5), None)


def _tolls(reading: Reading, story: Story, kind: Kind) -> list[tuple[int, Span]]:
    """The likeliest first. The first that the body states outranks a heading's, and any that is only implied."""
    if story.type in HARMLESS:
        return []
    ranked = []
    for clause in story.clauses:
        is_heading = reading.is_heading(clause.tokens)
        mentions = [toll for toll in reading.tolls.within(clause.tokens) if toll.kind == kind]
        if (count := total(mentions)) is not None:
            best = max(mentions, key=lambda toll: toll.count or 0)
            is_firm = any(toll.is_firm for toll in mentions)
            ranked.append(((not best.is_latest, not is_firm, is_heading), count, best.span))
    ranked.sort(key=lambda toll: toll[0])
    return [(count, next(tolls)[2]) for count, tolls in groupby(ranked, key=lambda toll: toll[1])]

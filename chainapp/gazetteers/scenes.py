"""Which of a text's places is the scene of a story."""

from collections import Counter

from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.setting import distance, fineness, is_same_area, places_of
from chainapp.gazetteers.stories import Story
from chainapp.places.mentions import Mention

_SURE = 0.65  # that words name a place
_OPENING = range(400)  # the tokens in which a text says where it is set
_CITY_LIMITS = 0.3  # degrees
_ENOUGH_VOTES = 4  # a dateline, the town's police, two mentions as a site or four in passing


def scenes_of(reading: Reading, story: Story) -> list[Mention]:
    """The likeliest first, with repeats."""
    own = [mention for clause in story.clauses for mention in places_of(reading, clause)]
    sites = [mention for mention in own if mention.role == "site" and mention.score >= _SURE]
    opening = sorted(reading.places.within(_OPENING), key=lambda found: (found.role != "site", -round(found.score, 1)))
    dateline = sorted((mention for mention in opening if mention.role == "dateline"), key=fineness, reverse=True)
    inherited = story.previous.setting.place if story.previous else None
    stated = filter(None, [story.setting.place, *places_of(reading, story.lead_sentence(reading)), inherited])
    ranked = [*stated, *sites, *dateline, *own, *opening]
    if not ranked:
        return []
    home = _home_town(reading, opening)
    if home and (_gives_way(reading, ranked[0], home) or _is_afterthought(reading, story, ranked[0])):
        return [home, *ranked]
    return [*_towns_inside(reading, ranked[0], sites, dateline)[:1], *ranked]


def _home_town(reading: Reading, mentions: list[Mention]) -> Mention | None:
    """The town that a local report is about, which it names in its dateline, for its police, or again and again."""
    towns = [
        mention
        for mention in mentions
        if mention.is_town and (mention.place.precision == "town" or mention.role == "dateline")
    ]
    votes = Counter[str]()
    for town in towns:
        is_decisive = town.role == "dateline" or _has_police(reading, town)
        votes[town.place.name] += _ENOUGH_VOTES if is_decisive else 1 + (town.role == "site")
    best = max(towns, key=lambda town: votes[town.place.name], default=None)
    return best if best and votes[best.place.name] >= _ENOUGH_VOTES else None


def _has_police(reading: Reading, town: Mention) -> bool:
    return reading.starts("local police", town.tokens.stop)


def _is_afterthought(reading: Reading, story: Story, first: Mention) -> bool:
    """Far below the lead, a town that is only mentioned is where someone lived or was treated."""
    sentence_of = reading.text.sentence_of
    return first.role == "other" and sentence_of[first.tokens.start] > sentence_of[story.told[0].tokens.start] + 1


def _gives_way(reading: Reading, first: Mention, home: Mention) -> bool:
    """Whether the first choice is only a part of the home town, a passing mention, or the area around it."""
    if first.place.name == home.place.name or first.role == "dateline":
        return False
    is_around = not first.is_town and is_same_area(first.place, home.place)
    if is_around:
        return first.role != "site" or reading.has("capital", reading.around(first.tokens, 3, 3))
    is_close = first.place.precision != "town" or distance(first.place, home.place) < _CITY_LIMITS
    if first.is_town and reading.has("quarters", reading.around(first.tokens, 3, 1)):
        return is_close or not first.is_qualified
    if first.is_qualified:
        return False
    policed = {town.place.name for town in reading.places.within(_OPENING) if _has_police(reading, town)}
    is_policed_from_home = first.is_town and is_close and home.place.name in policed and first.place.name not in policed
    return is_policed_from_home or (first.score < _SURE and first.role != "site")


def _towns_inside(reading: Reading, first: Mention, sites: list[Mention], dateline: list[Mention]) -> list[Mention]:
    """Towns that the rest of the story gives, when the first choice is only a country, or a street or a park."""
    is_quarter = reading.has("quarters", reading.around(first.tokens, 3, 1))
    is_slight = first.score < _SURE and not first.is_qualified
    if first.is_town and not (is_slight or is_quarter):
        return []
    # A dateline is where the writer was. That is the scene only if nothing but a heading says otherwise.
    is_in_heading = bool(dateline) and first.tokens.start < dateline[0].tokens.start
    towns = [*sites, *dateline] if is_slight or is_in_heading else sites
    towns = [town for town in towns if town.is_town and town.place.lat and town.place.name != first.place.name]
    return [town for town in towns if is_quarter or is_same_area(town.place, first.place)]

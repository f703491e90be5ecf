"""Which of a text's places is the scene of a story."""

from collections import Counter

from chainapp.events.comparison import lies_in
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.setting import distance, granularity, is_same_area, places_of
from chainapp.extraction.rules.stories import Story
from chainapp.nlp.places.mentions import PlaceMention

_SURE = 0.65  # that words name a place
_OPENING = range(400)  # the tokens in which a text says where it is set
_CITY_LIMITS = 0.3  # degrees
_ENOUGH_VOTES = 4  # a dateline, the town's police, two mentions as a site or four in passing


def scenes_of(context: RuleContext, story: Story) -> list[PlaceMention]:
    """The story's candidate places, the likeliest first and with repeats."""
    own = [mention for clause in story.clauses for mention in places_of(context, clause)]
    sites = [mention for mention in own if mention.role == "site" and mention.score >= _SURE]
    opening = sorted(context.places.within(_OPENING), key=lambda found: (found.role != "site", -round(found.score, 1)))
    dateline = sorted((mention for mention in opening if mention.role == "dateline"), key=granularity, reverse=True)
    inherited = story.previous.setting.place if story.previous else None
    stated = filter(None, [story.setting.place, *places_of(context, story.lead_sentence(context)), inherited])
    ranked = [*stated, *sites, *dateline, *own, *opening]
    if not ranked:
        return []
    home = _home_town(context, opening)
    depth = (
        context.text.sentence_of[ranked[0].tokens.start]
        - context.text.sentence_of[story.trigger_clauses[0].tokens.start]
    )
    if home and _gives_way(context, ranked[0], home, depth):
        return [home, *ranked]
    return [*_towns_inside(context, ranked[0], sites, dateline, depth)[:1], *ranked]


def _home_town(context: RuleContext, mentions: list[PlaceMention]) -> PlaceMention | None:
    """The town that a local report is about, which it names in its dateline, for its police, or again and again."""
    towns = [
        mention
        for mention in mentions
        if mention.is_town and (mention.place.precision == "town" or mention.role == "dateline")
    ]
    votes = Counter[str]()
    for town in towns:
        is_decisive = town.role == "dateline" or _has_police(context, town)
        votes[town.place.name] += _ENOUGH_VOTES if is_decisive else 1 + (town.role == "site")
    best = max(towns, key=lambda town: votes[town.place.name], default=None)
    return best if best and votes[best.place.name] >= _ENOUGH_VOTES else None


def _has_police(context: RuleContext, town: PlaceMention) -> bool:
    return context.starts("local police", town.tokens.stop)


def _is_quarter(context: RuleContext, mention: PlaceMention) -> bool:
    return mention.role != "qualifier" and context.has("quarters", context.around(mention.tokens, 3, 1))


def _gives_way(context: RuleContext, first: PlaceMention, home: PlaceMention, depth: int) -> bool:
    """Whether the first choice, `depth` sentences below the lead, is less telling than the home town."""
    if first.place.name == home.place.name or first.role == "dateline":
        return False
    if first.role == "other" and depth > 1:  # where someone lived or was treated
        return True
    if not first.is_town and lies_in(home.place, first.place):
        return first.role != "site" or context.has("capital", context.around(first.tokens, 3, 3))
    is_close = first.is_town and (first.place.lat is None or distance(first.place, home.place) < _CITY_LIMITS)
    if first.is_town and _is_quarter(context, first):
        may_be_a_city = context.precedes("of", first.tokens.start)  # "a neighbourhood of Kharkiv"
        return is_close or not (first.is_qualified or may_be_a_city)
    if first.is_qualified or (depth <= 0 and _is_plainly_sited(context, first)):
        return False
    policed = {town.place.name for town in context.places.within(_OPENING) if _has_police(context, town)}
    is_policed_from_home = is_close and home.place.name in policed and first.place.name not in policed
    return is_policed_from_home or (first.score < _SURE and first.role != "site")


def _is_plainly_sited(context: RuleContext, mention: PlaceMention) -> bool:
    """Whether a word such as "in" marks the place. What follows "at" or "on" is as often a shop or a street."""
    return any(context.precedes(name, mention.tokens.start) for name in ("plainly in", "besets", "strikes"))


def _towns_inside(
    context: RuleContext, first: PlaceMention, sites: list[PlaceMention], dateline: list[PlaceMention], depth: int
) -> list[PlaceMention]:
    """Towns that the rest of the story gives, when the first choice is only a country, or a street or a park."""
    is_quarter = _is_quarter(context, first)
    is_slight = first.score < _SURE and not (first.is_qualified or (depth <= 0 and _is_plainly_sited(context, first)))
    if first.is_town and not (is_slight or is_quarter):
        return []
    # A dateline is where the writer was. That is the scene only if nothing but a heading says otherwise.
    is_in_heading = bool(dateline) and first.tokens.start < dateline[0].tokens.start
    stated = [*sites, *dateline] if is_slight or is_in_heading else sites
    inside = [town for town in stated if is_same_area(town.place, first.place)]
    beside = context.sites(context.around(first.tokens, 0, 3)) if is_quarter else []  # "the Saltivka area of Kharkiv"
    return [
        town for town in (*beside, *inside) if town.is_town and town.place.lat and town.place.name != first.place.name
    ]

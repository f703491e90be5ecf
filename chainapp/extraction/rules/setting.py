"""Where and when a clause sets its event."""

from typing import NamedTuple, Self

from chainapp.events import DateRange, Place
from chainapp.events.comparison import lies_in, same_name, share_a_day
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.context import RuleContext
from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import UNITS, units_ago
from chainapp.nlp.places.mentions import PlaceMention, is_nationality

_SAME_SPOT = 0.15  # degrees
_ROLE_WEIGHTS = {"site": 1.5, "qualifier": 0.5}


class Setting(NamedTuple):
    date: DateRange | None = None
    place: PlaceMention | None = None

    @classmethod
    def of(cls, context: RuleContext, clause: Clause) -> Self:
        return cls(next(iter(dates_of(context, clause)), None), next(iter(places_of(context, clause)), None))

    def is_other_day(self, other: Self) -> bool:
        return bool(self.date and other.date and not share_a_day(self.date, other.date))

    def is_other_area(self, other: Self) -> bool:
        if not (self.place and other.place and min(self.place.score, other.place.score) > 0.6):
            return False
        return not is_same_area(self.place.place, other.place.place)

    def is_other_town(self, other: Self) -> bool:
        """Whether the two name different towns, even ones that are close by or that the index lacks."""
        if not (self.place and other.place and self.place.role == "site"):
            return False
        return self.place.is_town and other.place.is_town and not self.is_same_place(other)

    def is_same_place(self, other: Self) -> bool:
        return bool(self.place and other.place and self.place.place.name == other.place.place.name)


def dates_of(context: RuleContext, clause: Clause) -> list[DateRange]:
    """The clause's dates that are not in the future, the likeliest first."""
    dates = [when for when in context.dates.within(clause.tokens) if not context.is_ahead(when)]

    def remoteness(when: DateRange) -> tuple[bool, int]:
        """Sort by distance from the trigger. A long period goes last, unless it closely follows a verb."""
        gap = context.tokens_of(when).start - clause.anchor
        is_attached = bool(clause.hits) and clause.trigger.kind == "verb" and 0 < gap <= 4
        return context.is_long(when) and not is_attached, abs(gap)

    dates.sort(key=remoteness)
    return [_counted_back(context, when, clause.anchor) for when in dates]


def _counted_back(context: RuleContext, when: DateRange, trigger: int) -> DateRange:
    """Move a date back by a stated lapse: "stable on Thursday, two days after he was shot" gives Tuesday."""
    text = context.text
    for lapse in context.found("time after", range(max(context.tokens_of(when).stop, trigger - 6), trigger)):
        unit, number = UNITS.get(text.words[lapse.start]), number_at(text, lapse.start - 1, context.language)
        if unit and "," not in text.words[lapse.stop : trigger]:
            if number or context.precedes("indefinite", lapse.start):
                return DateRange(*units_ago(min(number[0], 99) if number else 1, unit, when.end), when.span)
            return DateRange(None, when.end, when.span)
    return when


def places_of(context: RuleContext, clause: Clause) -> list[PlaceMention]:
    """The clause's places, the likeliest first. Where someone came from, was taken or spoke is left out."""
    anchor = clause.anchor

    def fit(mention: PlaceMention) -> float:
        distance = min(abs(mention.tokens.start - anchor), 40) / 25
        is_landmark = mention.role == "qualifier" and mention.place.precision == "near"  # "Bron, near Lyon"
        is_unmapped = mention.place.precision == "near" and _is_in_a_town(context, mention)  # "Abu Shouk camp in Nyala"
        return (
            -2 * is_unmapped
            - 1.2 * context.precedes("source in", mention.tokens.start)
            + (-0.5 if is_landmark else _ROLE_WEIGHTS.get(mention.role, 0))
            + granularity(mention)
            + 2 * mention.score
            - distance
        )

    scenes = [mention for mention in context.sites(clause.tokens) if _is_scene(context, mention, clause)]
    return sorted(scenes, key=fit, reverse=True)


def _is_in_a_town(context: RuleContext, mention: PlaceMention) -> bool:
    beside = context.places.within(context.around(mention.tokens, 4, 6))
    return any(found.place.precision == "town" and found.place.name in mention.place.within for found in beside)


def granularity(mention: PlaceMention) -> int:
    return 2 if mention.is_town else 1 if mention.place.precision == "province" else 0


def _is_scene(context: RuleContext, mention: PlaceMention, clause: Clause) -> bool:
    first, stop = mention.tokens.start, mention.tokens.stop
    before = range(max(first - 4, 0), first)
    if context.precedes("elsewhere", first) and not context.precedes("near", first):
        # "Seized from Jos" gives the scene, and "an engineer from Lyon" does not.
        is_origin = context.text.word(first - 1) == "from" or context.language != "en"
        return (
            clause.type == "kidnapping" and is_origin and mention.is_town and not context.precedes("people", first - 1)
        )
    if not clause.hits and context.has("care", before):
        return False
    is_country = mention.place.precision == "country" and mention.role == "other"
    is_actor = is_country and (context.text.word(stop) == "'" or first < clause.anchor <= stop + 1)
    is_source = context.starts("speech", stop) and not context.starts("according", stop)
    return not (is_actor or is_source or is_nationality(context, mention.tokens))


def is_same_area(one: Place, other: Place) -> bool:
    """Whether nothing shows two places to be apart. Unlike `compatible_places`, an unmapped place may be anywhere."""
    if same_name(one.name, other.name) or lies_in(one, other) or lies_in(other, one):
        return True
    if one.country and other.country and one.country != other.country:
        return False
    if one.lat is None or other.lat is None or one.lon is None or other.lon is None:
        return True
    precisions = {one.precision, other.precision}
    if "country" in precisions or ("province" in precisions and len(precisions) > 1):
        return True
    return distance(one, other) < _SAME_SPOT


def distance(one: Place, other: Place) -> float:
    """The Manhattan distance in degrees between two places that are on the map."""
    return abs((one.lat or 0) - (other.lat or 0)) + abs((one.lon or 0) - (other.lon or 0))

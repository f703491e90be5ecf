"""Where and when a clause sets its event."""

from typing import NamedTuple, Self

from chainapp.events import DateRange, Place
from chainapp.events.comparison import share_a_day, spelling_key
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.reading import RuleContext
from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import UNITS, units_ago
from chainapp.nlp.places.mentions import PlaceMention, is_nationality

_SAME_SPOT = 0.15  # degrees
_ROLE_WEIGHTS = {"site": 1.5, "qualifier": 0.5}


class Setting(NamedTuple):
    date: DateRange | None = None
    place: PlaceMention | None = None

    @classmethod
    def of(cls, reading: RuleContext, clause: Clause) -> Self:
        return cls(next(iter(dates_of(reading, clause)), None), next(iter(places_of(reading, clause)), None))

    def is_other_day(self, other: Self) -> bool:
        return bool(self.date and other.date and not share_a_day(self.date, other.date))

    def is_other_area(self, other: Self) -> bool:
        if not (self.place and other.place and min(self.place.score, other.place.score) > 0.6):
            return False
        return not is_same_area(self.place.place, other.place.place)

    def is_other_town(self, other: Self) -> bool:
        """Even one close by, or one that the index lacks."""
        if not (self.place and other.place and self.place.role == "site"):
            return False
        return self.place.is_town and other.place.is_town and not self.is_same_place(other)

    def is_same_place(self, other: Self) -> bool:
        return bool(self.place and other.place and self.place.place.name == other.place.place.name)


def dates_of(reading: RuleContext, clause: Clause) -> list[DateRange]:
    """The likeliest first."""
    dates = [when for when in reading.dates.within(clause.tokens) if not reading.is_ahead(when)]

    def remoteness(when: DateRange) -> tuple[bool, int]:
        """A long period is mostly background, unless it follows a verb as in "kidnapped in Mali last year"."""
        gap = reading.tokens_of(when).start - clause.anchor
        is_attached = bool(clause.hits) and clause.trigger.kind == "verb" and 0 < gap <= 4
        return reading.is_long(when) and not is_attached, abs(gap)

    dates.sort(key=remoteness)
    return [_counted_back(reading, when, clause.anchor) for when in dates]


def _counted_back(reading: RuleContext, when: DateRange, trigger: int) -> DateRange:
    """In "he was stable on Thursday, two days after he was shot", the shooting was on Tuesday."""
    text = reading.text
    for lapse in reading.found("time after", range(max(reading.tokens_of(when).stop, trigger - 6), trigger)):
        unit, number = UNITS.get(text.words[lapse.start]), number_at(text, lapse.start - 1, reading.language)
        if unit and "," not in text.words[lapse.stop : trigger]:
            if number or reading.precedes("indefinite", lapse.start):
                return DateRange(*units_ago(min(number[0], 99) if number else 1, unit, when.end), when.span)
            return DateRange(None, when.end, when.span)
    return when


def places_of(reading: RuleContext, clause: Clause) -> list[PlaceMention]:
    """The likeliest first. Where someone came from, was taken or spoke is left out."""
    anchor = clause.anchor

    def fit(mention: PlaceMention) -> float:
        distance = min(abs(mention.tokens.start - anchor), 40) / 25
        is_landmark = mention.role == "qualifier" and mention.place.precision == "near"  # "Bron, near Lyon"
        is_unmapped = mention.place.precision == "near" and _is_in_a_town(reading, mention)  # "Abu Shouk camp in Nyala"
        return (
            -2 * is_unmapped
            - 1.2 * reading.precedes("source in", mention.tokens.start)
            + (-0.5 if is_landmark else _ROLE_WEIGHTS.get(mention.role, 0))
            + fineness(mention)
            + 2 * mention.score
            - distance
        )

    scenes = [mention for mention in reading.sites(clause.tokens) if _is_scene(reading, mention, clause)]
    return sorted(scenes, key=fit, reverse=True)


def _is_in_a_town(reading: RuleContext, mention: PlaceMention) -> bool:
    beside = reading.places.within(reading.around(mention.tokens, 4, 6))
    return any(found.place.precision == "town" and found.place.name in mention.place.within for found in beside)


def fineness(mention: PlaceMention) -> int:
    return 2 if mention.is_town else 1 if mention.place.precision == "province" else 0


def _is_scene(reading: RuleContext, mention: PlaceMention, clause: Clause) -> bool:
    first, stop = mention.tokens.start, mention.tokens.stop
    before = range(max(first - 4, 0), first)
    if reading.precedes("elsewhere", first) and not reading.precedes("near", first):
        # "Seized from Jos" gives the scene, and "an engineer from Lyon" does not.
        is_origin = reading.text.word(first - 1) == "from" or reading.language != "en"
        return (
            clause.type == "kidnapping" and is_origin and mention.is_town and not reading.precedes("people", first - 1)
        )
    if not clause.hits and reading.has("care", before):
        return False
    is_country = mention.place.precision == "country" and mention.role == "other"
    is_actor = is_country and (reading.text.word(stop) == "'" or first < clause.anchor <= stop + 1)
    is_source = reading.starts("speech", stop) and not reading.starts("according", stop)
    return not (is_actor or is_source or is_nationality(reading, mention.tokens))


def is_same_area(one: Place, other: Place) -> bool:
    """Whether two places can be the scene of one event: the same, or one inside the other."""
    names = [{spelling_key(name) for name in (place.name, *place.within)} for place in (one, other)]
    if spelling_key(one.name) in names[1] or spelling_key(other.name) in names[0]:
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
    """Roughly, in degrees, between two places that are on the map."""
    return abs((one.lat or 0) - (other.lat or 0)) + abs((one.lon or 0) - (other.lon or 0))

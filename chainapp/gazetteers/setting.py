"""Where and when a clause sets its event."""

from chainapp.events import DateRange, Place
from chainapp.gazetteers.clauses import Clause
from chainapp.gazetteers.reading import Reading
from chainapp.places.mentions import Mention
from chainapp.text.tokens import key_of

_FINENESS = {"exact": 2.0, "town": 2.0, "near": 2.0, None: 1.6, "province": 1.0, "country": 0.0}
_SAME_SPOT = 0.15  # degrees


def dates_of(reading: Reading, clause: Clause) -> list[DateRange]:
    """The likeliest first."""
    anchor = clause.trigger.tokens.start if clause.hits else clause.tokens.start
    dates = [when for when in reading.dates.within(clause.tokens) if not reading.is_ahead(when)]
    return sorted(dates, key=lambda when: abs(reading.tokens_of(when).start - anchor) + 30 * reading.is_long(when))


def places_of(reading: Reading, clause: Clause) -> list[Mention]:
    """The likeliest first. Where someone came from, was taken or spoke is left out."""
    anchor = clause.trigger.tokens.start if clause.hits else clause.tokens.start

    def fit(mention: Mention) -> float:
        role = {"site": 1.5, "qualifier": 0.5}.get(mention.role, 0)
        return role + fineness(mention) + 2 * mention.score - min(abs(mention.tokens.start - anchor), 40) / 25

    return sorted((found for found in reading.sites(clause.tokens) if _is_scene(reading, found)), key=fit, reverse=True)


def fineness(mention: Mention) -> float:
    """An unknown hamlet is placed only roughly, but it is still the finest that the text gives."""
    return 2.0 if mention.is_qualified and mention.role != "qualifier" else _FINENESS[mention.place.precision]


def _is_scene(reading: Reading, mention: Mention) -> bool:
    first, stop = mention.tokens.start, mention.tokens.stop
    if reading.precedes("elsewhere", first) and not reading.precedes("near", first):
        return (
            mention.place.precision != "country"
            and reading.text.word(first - 1) == "from"
            and reading.has("things", range(max(first - 3, 0), first))
        )
    is_speaker = reading.starts("speech", stop) and reading.text.word(stop) not in {"according", "selon", "segun"}
    is_actor = (
        mention.place.precision == "country"
        and mention.role == "other"
        and (reading.text.word(stop) == "'" or reading.starts("forces", stop))
    )
    return not (is_speaker or is_actor)


def is_same_area(one: Place, other: Place) -> bool:
    """Whether two places can be the scene of one event: the same, or one inside the other."""
    names = [{key_of(name) for name in (place.name, *place.within)} for place in (one, other)]
    if key_of(one.name) in names[1] or key_of(other.name) in names[0]:
        return True
    if one.country and other.country and one.country != other.country:
        return False
    if one.lat is None or other.lat is None or one.lon is None or other.lon is None:
        return True
    is_wide = {one.precision, other.precision} & {"country", "province"}
    is_close = abs(one.lat - other.lat) + abs(one.lon - other.lon) < _SAME_SPOT
    return is_close or "country" in is_wide or (bool(is_wide) and one.precision != other.precision)


def overlap(one: DateRange, other: DateRange) -> bool:
    return (one.start or one.end) <= other.end and (other.start or other.end) <= one.end

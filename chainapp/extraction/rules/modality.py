"""Whether the text says that what a trigger names really took place, and says it as news."""

from enum import Enum, auto

from chainapp.extraction.rules.grammar import is_definite, is_finite
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.triggers import Hit
from chainapp.nlp.periods import UNITS

_FUTURE_ENDINGS = ("ará", "arán", "erá", "erán", "irá", "irán", "eront", "iront")
_LONGEST_LEAD = 14  # tokens
_NEAR = 25


class Status(Enum):
    REAL = auto()
    UNREAL = auto()  # denied, foiled, feared, planned or supposed
    BACKGROUND = auto()  # recalled, or said of such events in general


def status_of(reading: RuleContext, hit: Hit, is_first: bool) -> Status:
    """`is_first` is for the text's first trigger, which even a follow-up report is about."""
    scope = _Scope(reading, hit)
    if scope.is_negated() or scope.is_denied() or scope.is_retracted() or scope.is_pretended() or scope.is_supposed():
        return Status.UNREAL
    return Status.BACKGROUND if scope.is_recalled(is_first) or scope.is_general() else Status.REAL


class _Scope:
    """The words that bear on one trigger."""

    def __init__(self, reading: RuleContext, hit: Hit) -> None:
        self.reading, self.text, self.hit = reading, reading.text, hit
        self.first, self.stop = hit.tokens.start, hit.tokens.stop
        self.near = reading.around(hit.tokens, _NEAR, _NEAR)
        self.lead = self._lead()
        self.dates = reading.dates.within(self.near)
        self.is_finite = is_finite(reading, hit)
        self.has_casualties = bool(reading.casualties(self.near))

    def _lead(self) -> range:
        """What comes before it in its own clause. "No one died in" and "denied responsibility for" end before it."""
        reading = self.reading
        window = range(max(self.near.start, self.first - _LONGEST_LEAD), self.first)
        cuts = [tokens.stop for name in ("clause", "responsibility") for tokens in reading.found(name, window)]
        cuts += [toll.cue + 1 for toll in reading.tolls.within(window)]
        return range(min(max([window.start, *cuts]), self.first), self.first)

    def _governing(self, name: str) -> list[tuple[range, int]]:
        """The list's phrases in the lead with no comma after them, each with the number of words in between."""
        gaps = ((cue, self.text.words[cue.stop : self.first]) for cue in self.reading.found(name, self.lead))
        return [(cue, sum(word.isalnum() for word in gap)) for cue, gap in gaps if "," not in gap]

    def is_negated(self) -> bool:
        reading = self.reading
        if reading.language == "fr" and self.hit.kind == "verb" and reading.starts("negation", self.stop):
            return self.text.word(self.stop) != "sans" and not reading.starts("not negation", self.stop)
        for cue, distance in self._governing("negation"):
            between = range(cue.stop, self.first)
            is_idiom = reading.has("not negation", range(max(cue.start - 1, 0), cue.stop))
            is_far_reaching = reading.starts("or", cue.start) or not self.is_finite  # "nor the port in Odesa was hit"
            reach = 1 if reading.starts("without", cue.start) else 6 if is_far_reaching else 3
            if distance <= reach and not (is_idiom or reading.has_any(between, "and", "denial")):
                return not is_definite(reading, self.hit)
        return False

    def is_denied(self) -> bool:
        reading = self.reading
        for cue, distance in self._governing("denial"):
            if self.has_casualties and reading.starts("foiling", cue.start):  # it was fought off, so it took place
                continue
            is_reported = reading.has("that", range(cue.start, self.first))
            if is_reported or distance <= (2 if self.is_finite else 6):
                return not (reading.precedes("negation", cue.start) or reading.precedes("failure", cue.start))
        return False

    def is_retracted(self) -> bool:
        """By what follows: "a bomb threat", "reports of a shooting were false"."""
        reading = self.reading
        head = self.stop + (self.text.word(self.stop) == "-")
        if self.hit.kind == "noun" and head in self.near and reading.starts("not events", head):
            return True
        return not self.has_casualties and reading.has("retraction", range(self.stop, self.near.stop))

    def is_pretended(self) -> bool:
        """As in a drill or a film, though people can really be hurt at either."""
        return self.reading.has("pretence", self.near) and not (self.has_casualties and self.dates)

    def is_supposed(self) -> bool:
        reading = self.reading
        if self.text.words[self.near.start] == "had" and "," not in self.text.words[self.near.start : self.first]:
            return True  # "had the bomb gone off, ..."
        dated = {index for when in self.dates for index in reading.tokens_of(when)}  # "May" is no modal
        cues = [(cue, distance) for cue, distance in self._governing("unreal") if cue.start not in dated]
        cues = [(cue, distance) for cue, distance in cues if not reading.has("denial", range(cue.stop, self.first))]
        if self.is_finite:
            return any(reading.starts("condition", cue.start) or self.text.word(cue.stop) == "have" for cue, _ in cues)
        if self.dates and all(map(reading.is_ahead, self.dates)):
            return True
        if self.has_casualties:
            return any(distance <= 1 for _, distance in cues)
        is_future = reading.language != "en" and any(
            self._written(index).endswith(_FUTURE_ENDINGS) for index in self.lead
        )
        return bool(cues) or is_future or self._has_unreal_predicate(dated)

    def _has_unreal_predicate(self, dated: set[int]) -> bool:
        """As in "demonstrations could turn violent"."""
        reading = self.reading
        following = range(self.stop, min(self.stop + 5, self.near.stop))
        cues = [cue for cue in reading.found("unreal", following) if cue.start not in dated]
        is_subject = bool(cues) and not reading.has_any(range(self.stop, cues[0].start), "against", "charges")
        return self.hit.kind == "noun" and is_subject and not is_definite(reading, self.hit)

    def is_recalled(self, is_first: bool) -> bool:
        """As at an anniversary or a trial."""
        reading, before = self.reading, range(self.near.start, self.first)
        if lapses := reading.found("time after", range(max(self.first - 6, self.near.start), self.first)):
            if is_first and any(UNITS.get(self.text.words[lapse.start]) == "day" for lapse in lapses):
                return False
            return before.start < self.first - 6 and not self.dates[1:]  # "..., a day after a bomb killed four"
        following = reading.dates.within(range(self.stop, min(self.stop + 8, self.near.stop)))
        if following and reading.is_history(following[0]) and is_definite(reading, self.hit) and self.dates[1:]:
            return True  # "a show opened on Monday about the bombing of 1945"
        named_for = reading.dates.within(reading.around(range(self.first, self.first), 2, 0))
        if self.hit.kind == "noun" and named_for and reading.is_history(named_for[0]):  # "the 2015 earthquake"
            return True
        if not reading.has("looking back", self.near):
            return False
        nearest = min(self.dates, key=lambda when: abs(reading.tokens_of(when).start - self.first), default=None)
        is_fresh = bool(nearest and not reading.is_old(nearest))
        if reading.has("looking back", before):
            is_own_clause = reading.has("clause", before) or self.text.word(self.first - 1) == ","  # ", killing 27"
            return not (is_fresh and (self.is_finite or (self.has_casualties and is_own_clause)))
        return not ((is_fresh or not self.dates) and (self.is_finite or self.has_casualties))

    def is_general(self) -> bool:
        reading = self.reading
        if self.hit.kind == "noun" and self.hit.is_inflected and self._is_trend():
            return True
        if reading.has("habitual", self.near) and not (self.is_finite or self.dates):
            return True
        if not reading.has("in general", reading.around(self.hit.tokens, 8, 5)):
            return False
        is_dated = any(not reading.is_long(when) for when in self.dates)
        is_told = self.has_casualties and not reading.has("in general", range(self.near.start, self.first))
        return not (is_told or (is_dated and (self.is_finite or self.text.sentence_of[self.first] == 0)))

    def _is_trend(self) -> bool:
        """As in "shootings fell" and "a rise in kidnappings"."""
        reading = self.reading
        has_change = (
            reading.has("trend", range(self.stop, min(self.stop + 4, self.near.stop))) and not self.has_casualties
        )
        return has_change or reading.precedes("trend", self.first)

    def _written(self, index: int) -> str:
        return self.text.span(index, index + 1).text.lower()

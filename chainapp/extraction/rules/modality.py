"""Event factuality: whether the text says that a trigger's event took place, and says it as news."""

from enum import Enum, auto

from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_definite, is_finite
from chainapp.extraction.rules.triggers import Hit
from chainapp.nlp.periods import UNITS

_FUTURE_ENDINGS = ("ará", "arán", "erá", "erán", "irá", "irán", "eront", "iront")
_LONGEST_LEAD = 14  # tokens
_NEAR = 25


class Status(Enum):
    REAL = auto()
    UNREAL = auto()  # denied, foiled, feared, planned or supposed
    BACKGROUND = auto()  # recalled, or said of such events in general


def status_of(context: RuleContext, hit: Hit, is_first: bool) -> Status:
    """Classify a trigger's event as real, unreal or background.

    `is_first` marks the text's first trigger, which even a follow-up report is about.
    """
    scope = _Scope(context, hit)
    if scope.is_negated() or scope.is_denied() or scope.is_retracted() or scope.is_pretended() or scope.is_supposed():
        return Status.UNREAL
    return Status.BACKGROUND if scope.is_recalled(is_first) or scope.is_general() else Status.REAL


class _Scope:
    """The words around one trigger, and whether it is in the scope of a negation or a modal among them."""

    def __init__(self, context: RuleContext, hit: Hit) -> None:
        self.context, self.text, self.hit = context, context.text, hit
        self.first, self.stop = hit.tokens.start, hit.tokens.stop
        self.near = context.around(hit.tokens, _NEAR, _NEAR)
        self.lead = self._lead()
        self.dates = context.dates.within(self.near)
        self.is_finite = is_finite(context, hit)
        self.has_casualties = bool(context.casualties(self.near))

    def _lead(self) -> range:
        """The tokens before the trigger in its own clause. "No one died in" and "denied responsibility for" end one."""
        context = self.context
        window = range(max(self.near.start, self.first - _LONGEST_LEAD), self.first)
        cuts = [tokens.stop for name in ("clause", "responsibility") for tokens in context.found(name, window)]
        cuts += [toll.cue + 1 for toll in context.tolls.within(window)]
        return range(min(max([window.start, *cuts]), self.first), self.first)

    def _governing(self, name: str) -> list[tuple[range, int]]:
        """The list's phrases in the lead with no comma after them, each with the number of words in between."""
        gaps = ((cue, self.text.words[cue.stop : self.first]) for cue in self.context.found(name, self.lead))
        return [(cue, sum(word.isalnum() for word in gap)) for cue, gap in gaps if "," not in gap]

    def is_negated(self) -> bool:
        context = self.context
        if context.language == "fr" and self.hit.kind == "verb" and context.starts("negation", self.stop):
            return self.text.word(self.stop) != "sans" and not context.starts("not negation", self.stop)
        for cue, distance in self._governing("negation"):
            between = range(cue.stop, self.first)
            is_idiom = context.has("not negation", range(max(cue.start - 1, 0), cue.stop))
            is_far_reaching = context.starts("or", cue.start) or not self.is_finite  # "nor the port in Odesa was hit"
            reach = 1 if context.starts("without", cue.start) else 6 if is_far_reaching else 3
            if distance <= reach and not (is_idiom or context.has_any(between, "and", "denial")):
                return not is_definite(context, self.hit)
        return False

    def is_denied(self) -> bool:
        context = self.context
        for cue, distance in self._governing("denial"):
            if self.has_casualties and context.starts("foiling", cue.start):  # it was fought off, so it took place
                continue
            is_reported = context.has("that", range(cue.start, self.first))
            if is_reported or distance <= (2 if self.is_finite else 6):
                return not (context.precedes("negation", cue.start) or context.precedes("failure", cue.start))
        return False

    def is_retracted(self) -> bool:
        """Whether the words after the trigger take it back: "a bomb threat", "reports of a shooting were false"."""
        context = self.context
        head = self.stop + (self.text.word(self.stop) == "-")
        if self.hit.kind == "noun" and head in self.near and context.starts("not events", head):
            return True
        return not self.has_casualties and context.has("retraction", range(self.stop, self.near.stop))

    def is_pretended(self) -> bool:
        """Whether the event is part of a drill or a film. Dated casualties show that it is real all the same."""
        return self.context.has("pretence", self.near) and not (self.has_casualties and self.dates)

    def is_supposed(self) -> bool:
        context = self.context
        if self.text.words[self.near.start] == "had" and "," not in self.text.words[self.near.start : self.first]:
            return True  # "had the bomb gone off, ..."
        dated = {index for when in self.dates for index in context.tokens_of(when)}  # "May" is no modal
        cues = [(cue, distance) for cue, distance in self._governing("unreal") if cue.start not in dated]
        cues = [(cue, distance) for cue, distance in cues if not context.has("denial", range(cue.stop, self.first))]
        if self.is_finite:
            return any(context.starts("condition", cue.start) or self.text.word(cue.stop) == "have" for cue, _ in cues)
        if self.dates and all(map(context.is_ahead, self.dates)):
            return True
        if self.has_casualties:
            return any(distance <= 1 for _, distance in cues)
        is_future = context.language != "en" and any(
            self._written(index).endswith(_FUTURE_ENDINGS) for index in self.lead
        )
        return bool(cues) or is_future or self._has_unreal_predicate(dated)

    def _has_unreal_predicate(self, dated: set[int]) -> bool:
        """Whether the trigger is the subject of a modal, as in "demonstrations could turn violent"."""
        context = self.context
        following = range(self.stop, min(self.stop + 5, self.near.stop))
        cues = [cue for cue in context.found("unreal", following) if cue.start not in dated]
        is_subject = bool(cues) and not context.has_any(range(self.stop, cues[0].start), "against", "charges")
        return self.hit.kind == "noun" and is_subject and not is_definite(context, self.hit)

    def is_recalled(self, is_first: bool) -> bool:
        """Whether a past event is only being recalled, as at an anniversary or a trial."""
        context, before = self.context, range(self.near.start, self.first)
        if lapses := context.found("time after", range(max(self.first - 6, self.near.start), self.first)):
            if is_first and any(UNITS.get(self.text.words[lapse.start]) == "day" for lapse in lapses):
                return False
            return before.start < self.first - 6 and not self.dates[1:]  # "..., a day after a bomb killed four"
        following = context.dates.within(range(self.stop, min(self.stop + 8, self.near.stop)))
        if following and context.is_history(following[0]) and is_definite(context, self.hit) and self.dates[1:]:
            return True  # "a show opened on Monday about the bombing of 1945"
        named_for = context.dates.within(context.around(range(self.first, self.first), 2, 0))
        if self.hit.kind == "noun" and named_for and context.is_history(named_for[0]):  # "the 2015 earthquake"
            return True
        if not context.has("looking back", self.near):
            return False
        nearest = min(self.dates, key=lambda when: abs(context.tokens_of(when).start - self.first), default=None)
        is_fresh = bool(nearest and not context.is_old(nearest))
        if context.has("looking back", before):
            is_own_clause = context.has("clause", before) or self.text.word(self.first - 1) == ","  # ", killing 27"
            return not (is_fresh and (self.is_finite or (self.has_casualties and is_own_clause)))
        return not ((is_fresh or not self.dates) and (self.is_finite or self.has_casualties))

    def is_general(self) -> bool:
        context = self.context
        if self.hit.kind == "noun" and self.hit.is_inflected and self._is_trend():
            return True
        if context.has("habitual", self.near) and not (self.is_finite or self.dates):
            return True
        if not context.has("in general", context.around(self.hit.tokens, 8, 5)):
            return False
        is_dated = any(not context.is_long(when) for when in self.dates)
        is_told = self.has_casualties and not context.has("in general", range(self.near.start, self.first))
        return not (is_told or (is_dated and (self.is_finite or self.text.sentence_of[self.first] == 0)))

    def _is_trend(self) -> bool:
        """Whether the trigger is part of a statistic, as in "shootings fell" and "a rise in kidnappings"."""
        context = self.context
        has_change = (
            context.has("trend", range(self.stop, min(self.stop + 4, self.near.stop))) and not self.has_casualties
        )
        return has_change or context.precedes("trend", self.first)

    def _written(self, index: int) -> str:
        return self.text.span(index, index + 1).text.lower()

"""Trigger disambiguation: a log-linear model, with fixed weights, of whether a trigger is meant literally."""

import re
from functools import cached_property

from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_definite, is_finite, is_passive
from chainapp.extraction.rules.metaphor import (
    CONCRETE,
    has_abstract_complement,
    has_abstract_object,
    has_unlikely_agent,
    is_figurative,
    is_said_of_something,
)
from chainapp.extraction.rules.names import Register, is_group_before
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import ARMED, CIVIL
from chainapp.nlp.periods import WEEKDAYS

LIKELY = 0.0
IMPOSSIBLE = -9.0
_NEAR = 25  # tokens
_OPENING = 500  # the characters in which a match report gives the score
# A toll alone bears out a weak trigger of these types. The others' weak triggers are too common for that.
_SHOWN_BY_A_TOLL = frozenset({"bombing", "shooting", "clash", "fire", "accident", "natural disaster"})
# Weak triggers of these types, such as "hit", need their cue close by.
_NEEDS_CLOSE_CUE = frozenset({"shelling", "accident", "strike", "bombing"})
_SCORE = re.compile(r"(?<![\w./-])\d[-–]\d(?=[.,;]?(?:\s|$))(?! (?:people|km|days|hours|[ap]\.?m))")  # "won 4-1"
_WEIGHTS = {
    "prior": -0.9,
    "weak": -0.5,
    "verb": 0.6,
    "the desk's own": 0.5,  # the lists have no cues for it
    "one occurrence": 0.95,  # "a shooting", "in shooting"
    "toll": 1.5,
    "cue": 0.8,
    "another cue": 0.1,
    "weapon": 0.3,
    "date": 0.7,
    "place": 0.7,
    "concrete noun": 0.5,
    "officials in the text": 0.4,
    "casualties in the text": 0.5,
    "refers to the lead": 0.8,
    "bare plural": -0.9,  # "kidnappings have fallen"
    "abstract object": -1.4,
    "abstract complement": -2.6,
    "quoted": -1.2,
    "unlikely agent": -4.5,
    "said of something": -3.0,
    "timeless in another field": -1.2,  # "hydrogen explodes", "learned to shell peas"
    "nothing physical": -2.4,
}
_METAPHOR = -3.2
_OTHER_DOMAIN = -1.3  # for each of its words in a short text


class TriggerScorer:
    """Scores the triggers of one document."""

    def __init__(self, context: RuleContext, register: Register) -> None:
        self.context, self.text, self.register = context, context.text, register

    def log_odds(self, hit: Hit) -> float:
        """The log-odds that the trigger is meant literally: the sum of the weights of the features that hold."""
        context = self.context
        near = context.around(hit.tokens, _NEAR, _NEAR)
        type_cues = self._count_cues(hit, near)
        has_toll, has_cue = bool(context.tolls.within(near)), type_cues > 0
        is_supported = has_cue or (has_toll and self._is_shown_by_toll(hit, near)) or self._is_shown_by_roles(hit)
        if (hit.is_weak and not is_supported) or self._is_part_of_a_name(hit) or self._is_in_an_idiom(hit):
            return IMPOSSIBLE
        is_dated = bool(context.dates.within(near))
        is_concrete = context.has_any(near, *CONCRETE)
        features = {
            "prior": True,
            "weak": hit.is_weak,
            "verb": hit.kind == "verb",
            "the desk's own": bool(hit.added) and not hit.is_weak,
            "one occurrence": self._is_one_occurrence(hit),
            "toll": has_toll,
            "cue": has_cue,
            "another cue": type_cues > 1,
            "weapon": hit.type in ARMED and has_cue and context.has("weapons", near),
            "date": is_dated,
            "place": bool(context.sites(near)),
            "concrete noun": is_concrete,
            "officials in the text": self._has_officials,
            "casualties in the text": self._has_casualties,
            "refers to the lead": not is_dated and self._opens_as_news and is_definite(context, hit),
            "bare plural": hit.kind == "noun" and hit.is_inflected and not (has_toll or is_dated),
            "abstract object": not (has_toll or has_cue or is_concrete) and has_abstract_object(context, hit),
            "abstract complement": not has_toll and has_abstract_complement(context, hit),
            "unlikely agent": has_unlikely_agent(context, hit)
            and not any(toll.is_firm for toll in context.casualties(near)),
            "said of something": not has_toll and is_said_of_something(context, hit),
            "quoted": not has_toll and self.text.before(hit.tokens.start, _NEAR).count('"') % 2 == 1,
            "timeless in another field": not has_toll and self._is_timeless(hit) and self._domain_penalty < 0,
            "nothing physical": not (has_toll or has_cue) and self._is_ungrounded(hit, near),
        }
        return sum(_WEIGHTS[name] for name, holds in features.items() if holds) + self._metaphor_penalty(
            hit, near, has_toll
        )

    def _metaphor_penalty(self, hit: Hit, near: range, has_toll: bool) -> float:
        is_violent = self.context.has("assailants", near)
        metaphor = _METAPHOR * (0.3 if is_violent else 1) if not has_toll and is_figurative(self.context, hit) else 0
        # A protest may well be about football or prices.
        is_grounded = hit.type in CIVIL or bool(self.context.tolls.within(self.context.everything))
        subject = self.context.skip_back(hit.tokens.start, "adverbs")
        is_armed = self.context.precedes("assailants", subject) or self.context.precedes("weapons", subject)
        is_grounded |= is_armed and is_finite(self.context, hit) and bool(self.context.dates.within(near))
        return metaphor + self._domain_penalty * (0.3 if is_grounded else 0.7 if is_violent else 1)

    def _is_ungrounded(self, hit: Hit, near: range) -> bool:
        """Whether a word that is a stock metaphor has nobody and nothing about it that could do or suffer harm."""
        context, first = self.context, hit.tokens.start
        if context.end_of("often figurative", first) < hit.tokens.stop or self._has_casualties:
            return False
        if self._has_officials or context.has_any(near, "assailants", "weapons", "forces", "things", "vague"):
            return False
        people = context.found("people", near)
        if hit.type == "kidnapping" and self._is_by_a_group(hit):
            return False
        if any(not context.starts_any(noun.start, "prominent", "talkers") for noun in people):
            return False
        if hit.kind == "noun":  # "an explosion shook Beirut" is about the explosion
            return context.skip_back(first, "articles", "grave") > self._opening(near)
        is_done_to_someone = people and is_passive(context, hit) and not context.has("by", range(first, near.stop))
        states = (found for found in context.places.within(near) if found.place.precision == "country")
        return not (is_done_to_someone or any(state.tokens.stop == first for state in states))

    def _opening(self, near: range) -> int:
        """Where the sentence's own words begin, after any dateline."""
        dashes = [
            index for index in near[:14] if self.text.words[index] in "-–—:" and not self.text.is_glued(index + 1)
        ]
        return dashes[-1] + 1 if dashes else near.start

    def _is_shown_by_toll(self, hit: Hit, near: range) -> bool:
        context = self.context
        if hit.type != "attack":
            is_disease = hit.type == "epidemic" and bool(context.type_cues.within(hit.tokens))
            return is_disease or hit.type in _SHOWN_BY_A_TOLL
        # Someone killed them, or they were killed at a place and time. "Smoking kills millions" is neither.
        subject = context.skip_back(hit.tokens.start, "adverbs")
        has_agent = any(context.precedes(name, subject) for name in ("people", "forces", "assailants"))
        is_deadly = context.starts("killing", hit.tokens.start)
        is_counted = any(
            toll.is_firm and toll.span.start < self.text.starts[subject] for toll in context.casualties(near)
        )
        is_set = bool(context.sites(near)) and (
            is_counted or (is_passive(context, hit) and bool(context.dates.within(near)))
        )
        if hit.kind == "noun" or (is_deadly and (has_agent or is_set)):
            return True
        return is_deadly and self._is_by_a_group(hit)

    def _is_by_a_group(self, hit: Hit) -> bool:
        """Whether the subject is a named group, or a phrase such as "members of the front"."""
        context = self.context
        subject = context.skip_back(hit.tokens.start, "adverbs")
        before = context.around(range(subject, subject), 7, 0)
        is_by_members = context.has("members", before) and context.has("group words", before)
        return is_by_members or is_group_before(context, subject, self.register)

    def _is_shown_by_roles(self, hit: Hit) -> bool:
        """Whether the subject and object support a weak trigger: "gunmen seized 30 passengers"."""
        context, first = self.context, hit.tokens.start
        objects = range(hit.tokens.stop, context.around(hit.tokens, 0, 4).stop)
        if hit.type == "kidnapping":
            is_by_assailants = context.has("assailants", context.around(hit.tokens, 8, 0)) or self._is_by_a_group(hit)
            return is_by_assailants and context.has("people", objects)
        if hit.type in {"bombing", "shelling"}:  # "a rocket killed Ahmed Shah"
            return context.starts("weapons", first) and context.starts_any(hit.tokens.stop, "killing", "wounding")
        if hit.type == "arson":
            is_active = context.precedes("people", first) and not context.starts_any(
                objects.start, "at", "by", "clause"
            )
            return is_active and context.has("things", objects)
        if hit.type != "protest":
            return False
        subject = context.skip_back(first, "adverbs")
        is_marching = context.starts("marching", first) and context.precedes("anybody", subject)
        return self._is_crowd(subject - 1) if is_marching else context.starts("people", first) and self._is_crowd(first)

    def _is_timeless(self, hit: Hit) -> bool:
        is_sentence = self.text.words[self.text.sentence_around(hit.tokens.start)[-1]] == "."  # and no heading
        return hit.kind == "verb" and hit.type not in CIVIL and is_sentence and not is_finite(self.context, hit)

    def _is_crowd(self, noun: int) -> bool:
        count = self.text.word(noun - 1)
        return (count[:1].isdigit() and len(count) > 2) or self.context.precedes(
            "vague", self.context.skip_back(noun, "of")
        )

    def _is_one_occurrence(self, hit: Hit) -> bool:
        lead = self.context.around(hit.tokens, 3, 0)
        is_vague = hit.type == "attack" and not hit.added
        is_singular = hit.kind == "noun" and not (hit.is_inflected or hit.is_weak or is_vague)
        before = range(lead.start, hit.tokens.start)
        return is_singular and (
            self.context.has_any(before, "indefinite", "at", "clause")
            if before
            else self.context.starts("at", hit.tokens.stop)
        )

    def _count_cues(self, hit: Hit, near: range) -> int:
        window = self.context.around(hit.tokens, 14, 10) if hit.is_weak and hit.type in _NEEDS_CLOSE_CUE else near
        type_cues = self.context.type_cues.within(window)
        return sum(hit.type in types and tokens.start not in hit.tokens for tokens, types in type_cues)

    def _is_part_of_a_name(self, hit: Hit) -> bool:
        """Whether the trigger is inside a proper name, as in "the Fire Department" and "Mr Rob Jones"."""
        text, first, stop = self.text, hit.tokens.start, hit.tokens.stop
        opening = text.sentence_around(first).start
        if (
            not (text.is_cased_at(first) and text.capitalised(stop - 1))
            or first == opening
            or hit.type == "natural disaster"
        ):
            return False
        return text.capitalised(stop) or (first - 1 > opening and text.capitalised(first - 1))

    def _is_in_an_idiom(self, hit: Hit) -> bool:
        stop = hit.tokens.stop
        if self.text.word(stop - 1) == "on" and self.text.word(stop) in WEEKDAYS:  # "he was fired on Tuesday"
            return self.text.word(stop + 1) != "'" and self.context.is_passive(hit.tokens.start)
        idioms = self.context.found("idioms", self.context.around(hit.tokens, 4, 0))
        return any(idiom.stop > hit.tokens.start for idiom in idioms)

    @cached_property
    def _opens_as_news(self) -> bool:
        lead = self.text.sentences[0]
        return bool(self.context.dates.within(lead) and self.context.sites(lead))

    @cached_property
    def _has_officials(self) -> bool:
        return self.context.has("evidence", self.context.everything)

    @cached_property
    def _has_casualties(self) -> bool:
        return any(toll.count for toll in self.context.tolls.within(self.context.everything))

    @cached_property
    def _domain_penalty(self) -> float:
        """How much of the text is about sport, science, fiction or money, where these words mean other things."""
        found = self.context.found("other fields", self.context.everything)
        found = [tokens for tokens in found if not self.context.starts("things", tokens.stop)]  # "a film studio"
        words = {self.text.words[tokens.start].removesuffix("s") for tokens in found}
        words.update(_SCORE.findall(self.text.folded, 0, _OPENING)[:1])
        return max(_OTHER_DOMAIN * len(words) * min(60 / len(self.text.words), 1) ** 0.7, -4)

"""How likely a trigger is to be meant literally, as the logarithm of the odds."""

import re
from functools import cached_property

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
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import ARMED, CIVIL
from chainapp.nlp.periods import WEEKDAYS

LIKELY = 0.0
IMPOSSIBLE = -9.0
_NEAR = 25  # tokens
_OPENING = 500  # the characters in which a match report gives the score
# A toll alone bears out a weak trigger of these types. The others' weak triggers are too common for that.
_SHOWN_BY_A_TOLL = frozenset({"bombing", "shooting", "clash", "fire", "accident", "natural disaster"})
# Weak triggers of these types, such as "hit", need their sign close by.
_CLOSE_SIGNS = frozenset({"shelling", "accident", "strike", "bombing"})
_SCORE = re.compile(r"(?<![\w./-])\d[-–]\d(?=[.,;]?(?:\s|$))(?! (?:people|km|days|hours|[ap]\.?m))")  # "won 4-1"
_WEIGHTS = {
    "prior": -0.9,
    "weak": -0.5,
    "verb": 0.6,
    "one occurrence": 0.95,  # "a shooting", "in shooting"
    "toll": 1.5,
    "sign": 0.8,
    "another sign": 0.1,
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
_FIGURE_OF_SPEECH = -3.2
_OTHER_FIELD = -1.3  # for each of its words in a short text


class Judge:
    def __init__(self, reading: RuleContext, register: Register) -> None:
        self.reading, self.text, self.register = reading, reading.text, register

    def odds(self, hit: Hit) -> float:
        reading = self.reading
        near = reading.around(hit.tokens, _NEAR, _NEAR)
        signs = self._count_signs(hit, near)
        has_toll, has_sign = bool(reading.tolls.within(near)), signs > 0
        is_borne_out = has_sign or (has_toll and self._is_shown_by_toll(hit, near)) or self._is_shown_by_roles(hit)
        if (hit.is_weak and not is_borne_out) or self._is_part_of_a_name(hit) or self._is_in_an_idiom(hit):
            return IMPOSSIBLE
        is_dated = bool(reading.dates.within(near))
        is_concrete = reading.has_any(near, *CONCRETE)
        facts = {
            "prior": True,
            "weak": hit.is_weak,
            "verb": hit.kind == "verb",
            "one occurrence": self._is_one_occurrence(hit),
            "toll": has_toll,
            "sign": has_sign,
            "another sign": signs > 1,
            "weapon": hit.type in ARMED and has_sign and reading.has("weapons", near),
            "date": is_dated,
            "place": bool(reading.sites(near)),
            "concrete noun": is_concrete,
            "officials in the text": self._has_officials,
            "casualties in the text": self._has_casualties,
            "refers to the lead": not is_dated and self._opens_as_news and is_definite(reading, hit),
            "bare plural": hit.kind == "noun" and hit.is_inflected and not (has_toll or is_dated),
            "abstract object": not (has_toll or has_sign or is_concrete) and has_abstract_object(reading, hit),
            "abstract complement": not has_toll and has_abstract_complement(reading, hit),
            "unlikely agent": has_unlikely_agent(reading, hit)
            and not any(toll.is_firm for toll in reading.casualties(near)),
            "said of something": not has_toll and is_said_of_something(reading, hit),
            "quoted": not has_toll and self.text.before(hit.tokens.start, _NEAR).count('"') % 2 == 1,
            "timeless in another field": not has_toll and self._is_timeless(hit) and self._strangeness < 0,
            "nothing physical": not (has_toll or has_sign) and self._is_ungrounded(hit, near),
        }
        return sum(_WEIGHTS[name] for name, holds in facts.items() if holds) + self._doubt(hit, near, has_toll)

    def _doubt(self, hit: Hit, near: range, has_toll: bool) -> float:
        is_violent = self.reading.has("assailants", near)
        figure = (
            _FIGURE_OF_SPEECH * (0.3 if is_violent else 1) if not has_toll and is_figurative(self.reading, hit) else 0
        )
        # A protest may well be about football or prices.
        is_grounded = hit.type in CIVIL or bool(self.reading.tolls.within(self.reading.everything))
        subject = self.reading.skip_back(hit.tokens.start, "adverbs")
        is_armed = self.reading.precedes("assailants", subject) or self.reading.precedes("weapons", subject)
        is_grounded |= is_armed and is_finite(self.reading, hit) and bool(self.reading.dates.within(near))
        return figure + self._strangeness * (0.3 if is_grounded else 0.7 if is_violent else 1)

    def _is_ungrounded(self, hit: Hit, near: range) -> bool:
        """Whether a word that is a stock metaphor has nobody and nothing about it that could do or suffer harm."""
        reading, first = self.reading, hit.tokens.start
        if reading.end_of("often figurative", first) < hit.tokens.stop or self._has_casualties:
            return False
        if self._has_officials or reading.has_any(near, "assailants", "weapons", "forces", "things", "vague"):
            return False
        people = reading.found("people", near)
        if hit.type == "kidnapping" and self._is_by_a_group(hit):
            return False
        if any(not reading.starts_any(noun.start, "prominent", "talkers") for noun in people):
            return False
        if hit.kind == "noun":  # "an explosion shook Beirut" is about the explosion
            return reading.skip_back(first, "articles", "grave") > self._opening(near)
        is_done_to_someone = people and is_passive(reading, hit) and not reading.has("by", range(first, near.stop))
        states = (found for found in reading.places.within(near) if found.place.precision == "country")
        return not (is_done_to_someone or any(state.tokens.stop == first for state in states))

    def _opening(self, near: range) -> int:
        """Where the sentence's own words begin, after any dateline."""
        dashes = [
            index for index in near[:14] if self.text.words[index] in "-–—:" and not self.text.is_glued(index + 1)
        ]
        return dashes[-1] + 1 if dashes else near.start

    def _is_shown_by_toll(self, hit: Hit, near: range) -> bool:
        reading = self.reading
        if hit.type != "attack":
            is_disease = hit.type == "epidemic" and bool(reading.signs.within(hit.tokens))
            return is_disease or hit.type in _SHOWN_BY_A_TOLL
        # Someone killed them, or they were killed at a place and time. "Smoking kills millions" is neither.
        subject = reading.skip_back(hit.tokens.start, "adverbs")
        has_agent = any(reading.precedes(name, subject) for name in ("people", "forces", "assailants"))
        is_deadly = reading.starts("killing", hit.tokens.start)
        is_counted = any(
            toll.is_firm and toll.span.start < self.text.starts[subject] for toll in reading.casualties(near)
        )
        is_set = bool(reading.sites(near)) and (
            is_counted or (is_passive(reading, hit) and bool(reading.dates.within(near)))
        )
        if hit.kind == "noun" or (is_deadly and (has_agent or is_set)):
            return True
        return is_deadly and self._is_by_a_group(hit)

    def _is_by_a_group(self, hit: Hit) -> bool:
        """By a named one, or by "members of the front"."""
        reading = self.reading
        subject = reading.skip_back(hit.tokens.start, "adverbs")
        before = reading.around(range(subject, subject), 7, 0)
        is_by_members = reading.has("members", before) and reading.has("group words", before)
        return is_by_members or is_group_before(reading, subject, self.register)

    def _is_shown_by_roles(self, hit: Hit) -> bool:
        """By who does it to whom: "gunmen seized 30 passengers", "residents burned a bus", "2,000 people marched"."""
        reading, first = self.reading, hit.tokens.start
        objects = range(hit.tokens.stop, reading.around(hit.tokens, 0, 4).stop)
        if hit.type == "kidnapping":
            is_by_assailants = reading.has("assailants", reading.around(hit.tokens, 8, 0)) or self._is_by_a_group(hit)
            return is_by_assailants and reading.has("people", objects)
        if hit.type in {"bombing", "shelling"}:  # "a rocket killed Ahmed Shah"
            return reading.starts("weapons", first) and reading.starts_any(hit.tokens.stop, "killing", "wounding")
        if hit.type == "arson":
            is_active = reading.precedes("people", first) and not reading.starts_any(
                objects.start, "at", "by", "clause"
            )
            return is_active and reading.has("things", objects)
        if hit.type != "protest":
            return False
        subject = reading.skip_back(first, "adverbs")
        is_marching = reading.starts("marching", first) and reading.precedes("anybody", subject)
        return self._is_crowd(subject - 1) if is_marching else reading.starts("people", first) and self._is_crowd(first)

    def _is_timeless(self, hit: Hit) -> bool:
        is_sentence = self.text.words[self.text.sentence_around(hit.tokens.start)[-1]] == "."  # and no heading
        return hit.kind == "verb" and hit.type not in CIVIL and is_sentence and not is_finite(self.reading, hit)

    def _is_crowd(self, noun: int) -> bool:
        count = self.text.word(noun - 1)
        return (count[:1].isdigit() and len(count) > 2) or self.reading.precedes(
            "vague", self.reading.skip_back(noun, "of")
        )

    def _is_one_occurrence(self, hit: Hit) -> bool:
        lead = self.reading.around(hit.tokens, 3, 0)
        is_singular = hit.kind == "noun" and not (hit.is_inflected or hit.is_weak or hit.type == "attack")
        before = range(lead.start, hit.tokens.start)
        return is_singular and (
            self.reading.has_any(before, "indefinite", "at", "clause")
            if before
            else self.reading.starts("at", hit.tokens.stop)
        )

    def _count_signs(self, hit: Hit, near: range) -> int:
        window = self.reading.around(hit.tokens, 14, 10) if hit.is_weak and hit.type in _CLOSE_SIGNS else near
        signs = self.reading.signs.within(window)
        return sum(hit.type in types and tokens.start not in hit.tokens for tokens, types in signs)

    def _is_part_of_a_name(self, hit: Hit) -> bool:
        """As in "the Fire Department" and "Mr Rob Jones"."""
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
            return self.text.word(stop + 1) != "'" and self.reading.is_passive(hit.tokens.start)
        idioms = self.reading.found("idioms", self.reading.around(hit.tokens, 4, 0))
        return any(idiom.stop > hit.tokens.start for idiom in idioms)

    @cached_property
    def _opens_as_news(self) -> bool:
        lead = self.text.sentences[0]
        return bool(self.reading.dates.within(lead) and self.reading.sites(lead))

    @cached_property
    def _has_officials(self) -> bool:
        return self.reading.has("evidence", self.reading.everything)

    @cached_property
    def _has_casualties(self) -> bool:
        return any(toll.count for toll in self.reading.tolls.within(self.reading.everything))

    @cached_property
    def _strangeness(self) -> float:
        """How much of the text is about sport, science, fiction or money, where these words mean other things."""
        found = self.reading.found("other fields", self.reading.everything)
        found = [tokens for tokens in found if not self.reading.starts("things", tokens.stop)]  # "a film studio"
        words = {self.text.words[tokens.start].removesuffix("s") for tokens in found}
        words.update(_SCORE.findall(self.text.folded, 0, _OPENING)[:1])
        return max(_OTHER_FIELD * len(words) * min(60 / len(self.text.words), 1) ** 0.7, -4)

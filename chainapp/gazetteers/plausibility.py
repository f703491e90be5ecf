"""How likely a trigger is to be meant literally, as the logarithm of the odds."""

import re
from functools import cached_property

from chainapp.gazetteers.grammar import is_definite, is_finite, is_passive
from chainapp.gazetteers.kinship import CIVIL
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.triggers import Hit
from chainapp.places.vocabulary import never_names

LIKELY = 0.0
IMPOSSIBLE = -9.0
_NEAR = 25  # tokens
_OPENING = 500  # the characters in which a match report gives the score
_CONCRETE = ("people", "assailants", "things", "forces", "weapons")
# A toll alone bears out a weak trigger of these types. The others' weak triggers are too common for that.
_SHOWN_BY_A_TOLL = frozenset({"bombing", "shooting", "clash", "fire", "accident", "natural disaster"})
# Weak triggers of these types, such as "hit", need their sign close by.
_CLOSE_SIGNS = frozenset({"shelling", "accident", "strike", "bombing"})
_TRADES = ("ist", "ian", "man", "men", "iste", "ista", "eur", "dor")  # endings of words for people
_SCORE = re.compile(r"(?<![\w./-])\d[-–]\d(?=[.,;]?(?:\s|$))(?! (?:people|km|days|hours|[ap]\.?m))")  # "won 4-1"
_WEIGHTS = {
    "prior": -0.9,
    "weak": -0.5,
    "verb": 0.6,
    "one occurrence": 0.95,  # "a shooting", "in shooting"
    "toll": 1.5,
    "sign": 0.8,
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
    "nothing physical": -2.4,
}
_FIGURE_OF_SPEECH = -3.2
_OTHER_FIELD = -1.3  # for each of its words in a short text


class Judge:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.text = reading, reading.text

    def odds(self, hit: Hit) -> float:
        reading = self.reading
        near = reading.around(hit.tokens, _NEAR, _NEAR)
        has_toll, has_sign = bool(reading.tolls.within(near)), self._has_sign(hit, near)
        is_borne_out = has_sign or (has_toll and self._is_shown_by_toll(hit, near)) or self._takes_people(hit)
        if (hit.is_weak and not is_borne_out) or self._is_part_of_a_name(hit) or self._is_in_an_idiom(hit):
            return IMPOSSIBLE
        is_dated = bool(reading.dates.within(near))
        is_concrete = reading.has_any(near, *_CONCRETE)
        facts = {
            "prior": True,
            "weak": hit.is_weak,
            "verb": hit.kind == "verb",
            "one occurrence": self._is_one_occurrence(hit),
            "toll": has_toll,
            "sign": has_sign,
            "date": is_dated,
            "place": bool(reading.sites(near)),
            "concrete noun": is_concrete,
            "officials in the text": self._has_officials,
            "casualties in the text": self._has_casualties,
            "refers to the lead": not is_dated and self._opens_as_news and is_definite(reading, hit),
            "bare plural": hit.kind == "noun" and hit.is_inflected and not (has_toll or is_dated),
            "abstract object": not (has_toll or has_sign or is_concrete) and self._has_abstract_object(hit),
            "abstract complement": not has_toll and self._has_abstract_complement(hit),
            "quoted": not has_toll and self.text.before(hit.tokens.start, _NEAR).count('"') % 2 == 1,
            "nothing physical": not (has_toll or has_sign) and self._is_ungrounded(hit, near),
        }
        return sum(_WEIGHTS[name] for name, holds in facts.items() if holds) + self._doubt(hit, near, has_toll)

    def _doubt(self, hit: Hit, near: range, has_toll: bool) -> float:
        is_violent = self.reading.has("assailants", near)
        figure = _FIGURE_OF_SPEECH * (0.3 if is_violent else 1) if not has_toll and self._is_figurative(hit) else 0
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
        return hit.kind == "noun" or (is_deadly and (has_agent or is_set))

    def _takes_people(self, hit: Hit) -> bool:
        """As in "gunmen seized 30 passengers", but not "rebels seized the airport"."""
        reading = self.reading
        is_by_assailants = hit.type == "kidnapping" and reading.has("assailants", reading.around(hit.tokens, 8, 0))
        return is_by_assailants and reading.has("people", range(hit.tokens.stop, reading.around(hit.tokens, 0, 4).stop))

    def _is_one_occurrence(self, hit: Hit) -> bool:
        lead = self.reading.around(hit.tokens, 3, 0)
        is_singular = hit.kind == "noun" and not (hit.is_inflected or hit.is_weak or hit.type == "attack")
        before = range(lead.start, hit.tokens.start)
        return is_singular and (
            self.reading.has_any(before, "indefinite", "at", "clause")
            if before
            else self.reading.starts("at", hit.tokens.stop)
        )

    def _has_sign(self, hit: Hit, near: range) -> bool:
        window = self.reading.around(hit.tokens, 14, 10) if hit.is_weak and hit.type in _CLOSE_SIGNS else near
        signs = self.reading.signs.within(window)
        return any(hit.type in types and tokens.start not in hit.tokens for tokens, types in signs)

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
        idioms = self.reading.found("idioms", self.reading.around(hit.tokens, 4, 0))
        return any(idiom.stop > hit.tokens.start for idiom in idioms)

    def _is_figurative(self, hit: Hit) -> bool:
        """Whether its subject or object is something that cannot burn or bleed: "prices exploded"."""
        reading, first, stop = self.reading, hit.tokens.start, hit.tokens.stop
        subject = reading.skip_back(first, "adverbs", "passive")
        if hit.type in CIVIL:
            has_object = reading.starts("figurative", reading.skip(stop, "articles"))  # "struck a deal"
            return (hit.is_weak and hit.kind == "verb" and has_object) or reading.precedes("not events after", first)
        is_wordy = hit.type in {"attack", "clash"} and hit.kind == "verb" and not is_passive(reading, hit)
        if reading.precedes("not events after", first) or (is_wordy and reading.precedes("prominent", subject)):
            return True
        if hit.kind == "verb" and self._has_figurative_head(subject):
            return True
        window = reading.around(range(subject, stop), 2 if hit.kind == "verb" else 1, 4)
        return any(self._is_argument(noun, hit) for noun in reading.found("figurative", window))

    def _has_figurative_head(self, verb: int) -> bool:
        """As in "sales of bicycles exploded", where the noun before the verb is not its subject."""
        reading, opening = self.reading, self.text.sentence_around(verb).start
        head = reading.skip(opening, "articles")
        head += head > opening and not reading.starts_any(head, "figurative", *_CONCRETE)  # an adjective
        stop = reading.end_of("figurative", head)
        rest = range(stop, verb)
        is_plain = len(rest) <= 6 and not reading.has_any(rest, "clause", "speech", "assailants", "weapons", "people")
        return head < stop <= verb and reading.starts_any(stop, "of", "at") and is_plain

    def _is_argument(self, noun: range, hit: Hit) -> bool:
        reading, between = self.reading, range(hit.tokens.stop, noun.start)
        is_blocked = reading.has_any(between, "things", "people", "clause") or reading.sites(between)
        is_modifier = reading.starts_any(noun.stop, *_CONCRETE)  # "government troops"
        is_attached = (
            reading.precedes("of", reading.skip_back(noun.start, "definite")) and noun.start < hit.tokens.start
        )
        return noun.start not in hit.tokens and not (is_blocked or is_modifier or is_attached)

    def _has_abstract_object(self, hit: Hit) -> bool:
        """As in "shelled peas" and "une explosion d'idées"."""
        reading, stop = self.reading, hit.tokens.stop
        is_personal = reading.language == "es" and self.text.word(stop) in {"a", "al"}
        if hit.type in CIVIL or is_personal or (hit.kind == "noun" and not reading.starts("of", stop)):
            return False
        return self._is_abstract(hit, reading.skip(stop, "of", "articles", "definite"), 2)

    def _has_abstract_complement(self, hit: Hit) -> bool:
        """As in "a riot of colour" and "bombarded with leaflets"."""
        link = self.text.word(hit.tokens.stop)
        if hit.kind == "noun":
            is_bare = not self.reading.starts_any(hit.tokens.stop + 1, "articles", "definite")
            is_linked = link == "of" and is_bare and hit.type not in CIVIL - {"riot"}
        else:
            is_linked = link in {"with", "by"} and hit.type in {"attack", "shelling"} and not hit.is_weak
        return is_linked and self._is_abstract(hit, self.reading.skip(hit.tokens.stop + 1, "articles", "definite"), 5)

    def _is_abstract(self, hit: Hit, first: int, length: int) -> bool:
        """Whether the phrase that starts here has only everyday words that no list knows."""
        reading, word = self.reading, self.text.word(first)
        phrase = range(first, min(first + length, self.text.sentence_around(hit.tokens.start).stop))
        if not phrase or not word.isalpha() or word in never_names(reading.language):
            return False
        stop = next(
            (index for index in phrase if reading.starts_any(index, "at", "near", "clause", "harm")), phrase.stop
        )
        phrase = range(first, stop)
        names = (index for index in phrase if self.text.words[index] not in never_names(reading.language))
        is_named = self.text.is_cased_at(first) and any(map(self.text.capitalised, names))
        is_known = reading.has_any(phrase, *_CONCRETE) or any(
            hit.type in types for _, types in reading.signs.within(phrase)
        )
        is_known |= any(self.text.words[index].removesuffix("s").endswith(_TRADES) for index in phrase)
        return not (is_named or is_known or reading.places.within(phrase))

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

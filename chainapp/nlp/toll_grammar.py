"""Which counts in a sentence belong to a word such as "killed": its objects, or else its subjects."""

from collections.abc import Iterator
from typing import Literal

from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import WEEKDAYS
from chainapp.nlp.quantities import Quantity, QuantityReader
from chainapp.nlp.wording import Wording

Grammar = Literal["transitive", "intransitive", "state", "noun", "total", "spared"]
_REACH = 20  # tokens between a count and its cue
_ACTIVE_ENDINGS = ("ing", "ant", "ando", "ron", "ent")
_ACTIVE_AFTER = frozenset({"a", "ont", "to"})
_WITH = frozenset({"con", "avec"})
_OBJECT_OPENERS = frozenset({"a", "an", "the", "his", "her", "their", "him", "them", "down", "up", "back"})


class Counts:
    """The quantities of one sentence. `floor` is the token before which all are already taken."""

    def __init__(self, wording: Wording, sentence: range, cue_tokens: set[int]) -> None:
        self.wording, self.text, self.sentence, self.cue_tokens = wording, wording.text, sentence, cue_tokens
        quantities = QuantityReader(wording, sentence, cue_tokens).read()
        self.starting = {quantity.tokens.start: quantity for quantity in quantities}
        self.ending = {quantity.tokens.stop: quantity for quantity in quantities}

    def grammar_of(self, cue: range, usual: Grammar) -> Grammar:
        """How the cue is used here. It may be a noun: "14 bodies of migrants", "the number of soldiers killed"."""
        wording = self.wording
        if cue.start in self.ending and wording.starts("deaths", cue.start):
            return "noun"
        numbers = wording.found("number of", wording.around(cue, 4, 0))
        return "total" if numbers and not wording.precedes("indefinite", numbers[0].start) else usual

    def of(self, cue: range, grammar: Grammar, floor: int) -> list[Quantity]:
        if grammar == "total":
            return self._running_total(cue)
        if grammar == "spared":
            return [Quantity(0, cue, cue)]
        is_active = grammar == "transitive" and not self.wording.is_passive(cue.start)
        can_invert = self.wording.language == "es" and grammar in {"transitive", "intransitive"}
        objects = self._objects(cue) if is_active or can_invert else []
        if objects:
            return objects
        subjects = self._subjects(cue, grammar, floor) or self._someone(cue, grammar, floor)
        companions = self._starting_at(self.wording.end_of("along with", cue.stop))
        return [*subjects, companions] if subjects and companions and companions.tokens.start > cue.stop else subjects

    def is_denied(self, cue: range) -> bool:
        """Whether the cue is negated or hypothetical, as in "he was not killed" and "dozens could have died"."""
        wording = self.wording
        if wording.has("narrowly", wording.around(cue, 4, 0)):
            return True
        lead = range(max(wording.skip_back(cue.start, "passive", "adverbs") - 2, 0), cue.start)
        negations = [tokens for tokens in wording.found("negation", lead) if not wording.starts("nobody", tokens.start)]
        return bool(negations) and not wording.has("not negation", lead)

    def parallels(self, index: int) -> Iterator[Quantity]:
        """After a count, further ones that share its cue, each with a place: "four in Mosul and two in Basra"."""
        while self.wording.starts_any(index, "at", "near"):
            joints = map(self._after_joint, range(index + 2, min(index + 10, self.sentence.stop)))
            found = next((self.starting[joint] for joint in joints if joint in self.starting), None)
            if not found or not found.count or not self.cue_tokens.isdisjoint(range(index, found.tokens.stop + 6)):
                return
            index = found.tokens.stop
            if self.wording.starts_any(index, "at", "near"):
                yield found

    def _objects(self, cue: range) -> list[Quantity]:
        """The counts that are the cue's objects, as in "killing three soldiers and a child"."""
        index = self.wording.end_of("oneself", cue.stop)
        anyone = range(index, self.wording.end_of("no one else", index))
        if anyone and (self.is_denied(cue) or self.wording.language == "fr"):  # "n'a tué personne"
            return [Quantity(0, anyone, anyone)]
        if self.wording.language != "en":  # "murieron el lunes tres personas"
            index = next((at + 1 for at in (index, index + 1) if self.text.word(at) in WEEKDAYS), index)
        index = self._after_weapon(self.wording.end_of("manner", index))
        group: list[Quantity] = []
        while (quantity := self._starting_at(index)) and not self._opens_a_clause(quantity, cue, group):
            group.append(quantity)
            index = self._after_joint(self._after_apposition(self._after_subset(quantity.tokens.stop)))
        return group

    def _after_weapon(self, index: int) -> int:
        """Passes over the knife in "hirió con un cuchillo a dos"."""
        weapon = self.wording.skip(index + 1, "articles")
        stop = self.wording.end_of("weapons", weapon)
        return stop if stop > weapon and self.text.word(index) in _WITH else index

    def _starting_at(self, index: int) -> Quantity | None:
        """The count that starts here, past any description such as "their Pakistani", but not past a verb."""
        wording = self.wording
        if index in self.starting:
            return self.starting[index]
        noun = wording.skip(index, "definite", "modifiers")
        if wording.starts("definite", index) and not (noun in self.starting or wording.starts("function words", noun)):
            noun += 1
        found = self.starting.get(noun)
        return None if found and self.text.word(noun - 1).endswith("ed") and found.figure != found.noun else found

    def _after_subset(self, index: int) -> int:
        """Passes over the officer in "six soldiers, including an officer, and two rebels"."""
        subset = self.starting.get(self.wording.end_of("subset", index + 1)) if self.text.word(index) == "," else None
        is_closed = subset and subset.is_subset and self.text.word(subset.tokens.stop) == ","
        return subset.tokens.stop if subset and is_closed else index

    def _after_apposition(self, index: int) -> int:
        """Passes over the name in "the mayor, Awa Kanté, and two guards"."""
        if self.text.word(index) != "," or index + 1 in self.starting:
            return index
        if (joint := self._after_name(index + 1)) > index + 1 and self.wording.starts("and", joint):
            return joint
        commas = (at for at in range(index + 2, index + 7) if self.text.word(at) == ",")
        end = next((comma for comma in commas if self.wording.starts("and", comma + 1)), index)
        is_ages = any(self.text.words[at].isdigit() for at in range(index, end))  # "two boys, ages 7 and 10,"
        is_phrase = self.wording.has_any(range(index, end), "function words", "speech")
        return index if is_phrase and not is_ages else end

    def _after_name(self, index: int) -> int:
        while self.text.is_cased_at(index) and self.text.capitalised(index):
            index += 1
        return index

    def _after_joint(self, index: int) -> int:
        """The token after the comma or "and" that stands here, or -1."""
        word = self.text.word(index)
        is_adjective = word.isalpha() and word not in self.wording.phrases("function words")
        index += self.wording.language != "en" and is_adjective and index not in self.cue_tokens
        stop = self.wording.end_of("and", index + (self.text.word(index) == ","))
        return stop if stop > index else -1

    def _opens_a_clause(self, quantity: Quantity, cue: range, group: list[Quantity]) -> bool:
        """Whether the count is the subject of a new clause, as "four" is in "they killed three and four were hurt"."""
        wording, stop = self.wording, quantity.tokens.stop
        if wording.skip(stop, "others") in self.cue_tokens:
            is_result = bool(quantity.noun) and wording.starts("dead", stop)  # "a man shot two guards dead"
            return bool(group) or (cue.start in self.ending and not is_result)
        if not group:
            return False
        if wording.has("others", quantity.tokens) and not quantity.is_subset:
            return wording.starts("passive", wording.skip(stop, "adverbs"))
        if self.text.word(quantity.tokens.start - 1) == ",":  # an apposition, unless the list goes on
            return not wording.starts("and", stop) or wording.has("speech", range(stop, stop + 6))
        return wording.starts("passive", wording.skip(stop, "adverbs")) or wording.starts("speech", stop)

    def _subjects(self, cue: range, grammar: Grammar, floor: int) -> list[Quantity]:
        """The counts that are the cue's subjects, as in "three soldiers and a child were killed"."""
        stops = range(cue.start, max(floor, cue.start - _REACH), -1)
        before = [found for stop in stops if (found := self.ending.get(stop)) and found.tokens.start >= floor]
        before = [found for found in before if not found.is_subset or found.tokens.stop == cue.start]
        if len(before) > 1 and self._disagrees(before[0], before[1], cue):
            before.pop(0)
        nearest = before[:1]
        while len(before) > 1 and self._describes(before[0], before[1]):
            before.pop(0)
        if not any(self._can_be_subject(quantity, cue, grammar) for quantity in (*nearest, *before[:1])):
            return []
        group = before[:1]
        if grammar == "state" and not self.wording.is_passive(cue.start) and not group[0].noun:
            return group  # in "300 homeless families and two dead", the cue is the noun of the last count alone
        for quantity in before[1:]:
            joint = self._after_joint(self._after_apposition(self._after_subset(quantity.tokens.stop)))
            is_list = len(group) > 1 or self.text.word(joint - 1) != ","
            # In "they seized two men and a guard was killed", a verb already governs the first count.
            previous = self.text.word(quantity.tokens.start - 1)
            is_governed = previous.endswith("ed") and not self.wording.precedes("speech", quantity.tokens.start)
            if is_governed or not (is_list and self._has_noun(quantity) and self._starting_at(joint) == group[0]):
                break
            group.insert(0, quantity)
        return group

    def _has_noun(self, quantity: Quantity) -> bool:
        """Whether a noun follows the figure, as none does in "38 swam ashore"."""
        is_plural = bool(quantity.noun) and any(
            word.endswith("s") for word in self.text.words[quantity.figure.stop : quantity.tokens.stop]
        )
        return quantity.is_people or is_plural or (bool(quantity.noun) and quantity.count == 1)

    def _disagrees(self, later: Quantity, earlier: Quantity, cue: range) -> bool:
        """Whether number agreement rules out the nearest count, as in "two officers guarding a team were shot"."""
        is_plural = "were" in self.text.words[later.tokens.stop : cue.start]
        is_joined = self.wording.has("and", range(earlier.tokens.stop, later.tokens.start))
        return later.count == 1 and is_plural and not is_joined

    def _describes(self, later: Quantity, earlier: Quantity) -> bool:
        """Whether the later count only describes the earlier, as in "four men in a crowd were hurt"."""
        between = range(earlier.tokens.stop, later.tokens.start)
        if not 0 < len(between) <= 4 or self.wording.has_any(between, "and", "clause", "speech"):
            return False
        is_part = not earlier.noun and self.wording.starts("of", between.start)  # "three of the five hikers"
        return (
            is_part
            or later.figure == later.noun
            or (later.count == 1 and self.wording.starts_any(between.start, "against", "of"))
        )

    def _can_be_subject(self, quantity: Quantity, cue: range, grammar: Grammar) -> bool:
        wording, between = self.wording, range(quantity.tokens.stop, cue.start)
        fillers = ("adverbs", "passive", "others", *["definite"] * (wording.language == "es"))  # "son ocho los muertos"
        is_adjacent = wording.skip(between.start, *fillers) >= cue.start
        is_noun = self.wording.precedes("indefinite", quantity.tokens.start + 1) and not quantity.is_people
        if is_noun and is_adjacent and self.text.word(cue.start) == "shot" and not between:  # "a late shot"
            return False
        if grammar == "noun":
            return is_adjacent or (quantity.count == 0 and len(between) <= 4)
        if grammar == "transitive" and not (wording.is_passive(cue.start) or self._has_agent(cue)):
            return len(between) <= 3 and (is_adjacent or not quantity.noun) and self._is_participle(cue, quantity)
        is_near = len(between) <= 4 and not wording.has_any(between, "clause", "speech", "definite")
        is_people = quantity.is_people or wording.starts("no person", quantity.figure.start)
        is_people = is_people or (bool(quantity.noun) and quantity.count != 1)
        return is_adjacent or is_near or (is_people and not wording.has_any(between, "speech", "pronouns", "while"))

    def _has_agent(self, cue: range) -> bool:
        """Whether "by" and an agent follow the cue, as in the heading "two priests killed by a gang"."""
        is_active = self.text.word(cue.start - 1) in _ACTIVE_AFTER or self.wording.starts("manner", cue.stop)
        return self.wording.starts("by", cue.stop) and not is_active

    def _is_participle(self, cue: range, subject: Quantity) -> bool:
        """Whether the cue is a heading's passive with no "were", and not active as in "two gunmen killed the mayor"."""
        text, following = self.text, self.text.word(cue.stop)
        if text.words[cue.start].endswith(_ACTIVE_ENDINGS) or text.word(cue.start - 1) in _ACTIVE_AFTER:
            return False
        if self.wording.language == "en" and following in _OBJECT_OPENERS:
            return False
        has_named_object = text.is_cased_at(cue.start) and text.capitalised(cue.stop) and following not in WEEKDAYS
        return not (has_named_object and subject.noun and self.wording.starts("assailants", subject.noun.start))

    def _someone(self, cue: range, grammar: Grammar, floor: int) -> list[Quantity]:
        """One person, where only a name or the grammar says so: "Ana Ruiz was killed"."""
        text, wording = self.text, self.wording
        verb = wording.skip_back(cue.start, "adverbs", "passive")
        subject = range(max(verb - 4, floor), verb)
        if grammar == "noun" or not subject or wording.has_any(subject, "things", "figurative", "measures", "question"):
            return []
        is_named = text.is_cased_at(verb) and len(subject) > 1 and all(map(text.capitalised, subject[-2:]))
        has_no_object = wording.starts_any(cue.stop, "at", "near", "by")
        is_told = grammar != "transitive" or wording.is_passive(cue.start) or (is_named and has_no_object)
        is_one = is_named or wording.has("singular", range(verb, cue.stop))
        return [Quantity(1, subject[-1:], subject[-1:])] if is_told and is_one else []

    def _running_total(self, cue: range) -> list[Quantity]:
        """The latest figure of a running total, as in "the death toll from the flood has risen from 12 to 30"."""
        is_road_toll = self.wording.starts("not tolls", cue.start)
        if is_road_toll or self.wording.has("superseded", range(max(cue.start - 2, 0), cue.start)):
            return []
        inverted = self.ending.get(self.wording.skip_back(cue.start, "definite"))  # "sube a 16 la cifra de muertos"
        if inverted and inverted.count and self.wording.precedes("toll links", inverted.figure.start):
            return [inverted]
        for index in range(cue.stop, min(cue.stop + 2 * _REACH, self.sentence.stop)):
            found = self.starting.get(index)
            is_linked = self.wording.has("toll links", range(index - 1, index + 1))
            is_superseded = self.wording.has("superseded", range(max(index - 3, cue.stop), index))
            if found and is_linked and not is_superseded and number_at(self.text, found.figure.start):
                has_own_cue = found.tokens.stop in self.cue_tokens
                return [] if has_own_cue or (found.count == 1 and found.noun) else [found]
        return []

"""How many people a text says were killed or wounded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from chainapp.events import Span
from chainapp.text.lexicon import listed
from chainapp.text.numbers import number_at
from chainapp.text.periods import WEEKDAYS
from chainapp.text.phrases import Phrases
from chainapp.text.quantities import Quantity, QuantityReader
from chainapp.text.tokens import Text
from chainapp.text.wording import Wording

Kind = Literal["killed", "wounded"]
_REACH = 16  # tokens between a count and its cue
_LARGEST = 2_000_000_000


class _Form(NamedTuple):
    kinds: tuple[Kind, ...]
    grammar: Literal["transitive", "intransitive", "state", "noun", "none", "total", "spared"]


# By the word list that a cue is in.
_FORMS = {
    "shot": _Form(("wounded",), "transitive"),
    "killing": _Form(("killed",), "transitive"),
    "wounding": _Form(("wounded",), "transitive"),
    "dying": _Form(("killed",), "intransitive"),
    "dead": _Form(("killed",), "state"),
    "hurt": _Form(("wounded",), "state"),
    "deaths": _Form(("killed",), "noun"),
    "casualties": _Form(("killed", "wounded"), "none"),  # only "no casualties" says how many of each
    "death toll": _Form(("killed",), "total"),
    "injury toll": _Form(("wounded",), "total"),
    "unharmed": _Form(("wounded",), "spared"),
}


@dataclass(frozen=True)
class TollMention:
    kind: Kind
    count: int | None  # None when the text is vague: "dozens were hurt"
    span: Span  # of the figure
    people: Span | None  # who they were
    cue: int  # the token that says what befell them
    is_firm: bool = True  # False for "a man" and for "four were shot", which a stated figure outranks
    is_latest: bool = False  # "the toll rose to 30"
    is_parallel: bool = False  # the second count of "killed four in Mosul and two in Basra", which is its own cue


@lru_cache(maxsize=2)
def find_tolls(text: Text, language: str | None = None) -> list[TollMention]:
    """In reading order. Those who share a cue, as in "two soldiers and a child died", are separate mentions."""
    wording = Wording(text, language)
    by_sentence = groupby(_cues(wording.language).find(text), key=lambda cue: text.sentence_of[cue[0].start])
    readers = (_SentenceReader(wording, text.sentences[number], list(cues)) for number, cues in by_sentence)
    return [toll for reader in readers for toll in reader.tolls()]


def total(mentions: Iterable[TollMention]) -> int | None:
    """The figure for one sentence and kind. Those of one cue add up, but two cues may tell of the same people."""
    counted = (mention for mention in mentions if mention.count is not None)
    sums = [sum(toll.count or 0 for toll in group) for _, group in groupby(counted, key=lambda toll: toll.cue)]
    return min(max(sums), _LARGEST) if sums else None


@cache
def _cues(language: str) -> Phrases[str]:
    return Phrases((words, name) for name in _FORMS for words in listed(name, language))


class _SentenceReader:
    """Gives each cue the counts that follow it, or else those that precede it and are not yet taken."""

    def __init__(self, wording: Wording, sentence: range, cues: Sequence[tuple[range, str]]) -> None:
        self.wording, self.text, self.sentence, self.cues = wording, wording.text, sentence, cues
        self.cue_tokens = {index for tokens, _ in cues for index in tokens}
        quantities = QuantityReader(wording, sentence, self.cue_tokens).read()
        self.starting = {quantity.tokens.start: quantity for quantity in quantities}
        self.ending = {quantity.tokens.stop: quantity for quantity in quantities}

    def tolls(self) -> Iterator[TollMention]:
        floor, previous = self.sentence.start, list[Quantity]()
        for cue, name in self.cues:
            group = self._counts_for(cue, _FORMS[name], floor)
            if not group and cue.start == floor + 1 and self.wording.starts("or", floor):  # "killed or injured"
                group = [quantity for quantity in previous if quantity.count == 0]
            yield from self._mentions(group, cue, name)
            for parallel in self._parallels(group, cue):
                yield from (
                    replace(toll, is_parallel=True) for toll in self._mentions([parallel], parallel.tokens, name)
                )
            floor, previous = max([cue.stop, *(quantity.tokens.stop for quantity in group)]), group

    def _counts_for(self, cue: range, form: _Form, floor: int) -> list[Quantity]:
        if form.grammar == "total":
            return self._running_total(cue)
        if form.grammar == "spared":
            return [Quantity(0, cue, cue)]
        is_active = form.grammar == "transitive" and not self.wording.is_passive(cue.start)
        can_invert = self.wording.language == "es" and form.grammar in {"transitive", "intransitive"}
        objects = self._objects(cue) if is_active or can_invert else []
        return objects or self._subjects(cue, form, floor) or self._someone(cue, form, floor)

    def _mentions(self, group: list[Quantity], cue: range, name: str) -> Iterator[TollMention]:
        text, wording, form = self.text, self.wording, _FORMS[name]
        is_denied = self._is_denied(cue)
        for quantity in group:
            if quantity.count != 0 and (form.grammar == "none" or is_denied):
                continue
            figure = text.span(quantity.figure.start, quantity.figure.stop)
            people = text.span(quantity.noun.start, quantity.noun.stop) if quantity.noun else None
            is_stated = quantity.count == 0 or any(number_at(text, i, wording.language) for i in quantity.figure)
            is_firm = is_stated and name not in {"shot", "unharmed"}
            for kind in form.kinds:
                yield TollMention(kind, quantity.count, figure, people, cue.start, is_firm, form.grammar == "total")

    def _is_denied(self, cue: range) -> bool:
        lead = range(max(self.wording.skip_back(cue.start, "passive", "adverbs") - 2, 0), cue.start)
        negations = self.wording.found("negation", lead)
        return (
            bool(negations)
            and negations[-1].stop >= lead.start + 1
            and not self.wording.has("not negation", lead)
            and not self.wording.starts("nobody", negations[-1].start)
        )

    def _parallels(self, group: list[Quantity], cue: range) -> Iterator[Quantity]:
        """Further counts that share the cue, each followed by its own place."""
        wording, index = self.wording, max([cue.stop, *(quantity.tokens.stop for quantity in group)])
        while group and wording.has_any(range(index, index + 1), "at", "near"):
            joints = (self._after_joint(at) for at in range(index + 2, min(index + 10, self.sentence.stop)))
            found = next((self.starting[joint] for joint in joints if joint in self.starting), None)
            if not (
                found and found.count and wording.has_any(range(found.tokens.stop, found.tokens.stop + 1), "at", "near")
            ):
                return
            if not self.cue_tokens.isdisjoint(range(index, found.tokens.stop + 6)):
                return
            yield found
            index = found.tokens.stop

    def _objects(self, cue: range) -> list[Quantity]:
        """Those of "killing three soldiers and a child"."""
        index = self.wording.end_of("oneself", cue.stop)
        if (stop := self.wording.end_of("no one else", index)) > index and self._is_denied(cue):
            return [Quantity(0, range(index, stop), range(index, stop))]
        if self.wording.language != "en":  # "murieron el lunes tres personas"
            index = next((at + 1 for at in (index, index + 1) if self.text.word(at) in WEEKDAYS), index)
        group: list[Quantity] = []
        while (quantity := self._starting_at(index)) and not self._opens_a_clause(quantity, cue, group):
            group.append(quantity)
            index = self._after_joint(self._after_apposition(quantity.tokens.stop))
        return group

    def _after_apposition(self, index: int) -> int:
        """Passes over the name in "the mayor, Awa Kanté, and two guards"."""
        if self.text.word(index) != "," or index + 1 in self.starting:
            return index
        ends = (
            at for at in range(index + 2, index + 6) if self.text.word(at) == "," and self.wording.starts("and", at + 1)
        )
        end = next(ends, index)
        return index if self.wording.has_any(range(index, end), "function words", "speech") else end

    def _starting_at(self, index: int) -> Quantity | None:
        return self.starting.get(index) or self.starting.get(self.wording.skip(index, "definite", "modifiers"))

    def _opens_a_clause(self, quantity: Quantity, cue: range, group: list[Quantity]) -> bool:
        """As "four" does in "they killed three and four were hurt"."""
        wording, stop = self.wording, quantity.tokens.stop
        if wording.skip(stop, "others") in self.cue_tokens:
            return bool(group) or cue.start in self.ending
        if not group:
            return False
        if self.text.word(quantity.tokens.start - 1) == ",":  # an apposition, unless the list goes on
            return not wording.starts("and", stop) or wording.has("speech", range(stop, stop + 6))
        return wording.starts("passive", wording.skip(stop, "adverbs")) or wording.starts("speech", stop)

    def _after_joint(self, index: int) -> int:
        """The token after the comma or "and" that stands here, or -1."""
        word = self.text.word(index)
        is_adjective = word.isalpha() and word not in self.wording.phrases("function words")
        index += self.wording.language != "en" and is_adjective and index not in self.cue_tokens
        stop = self.wording.end_of("and", index + (self.text.word(index) == ","))
        return stop if stop > index else -1

    def _subjects(self, cue: range, form: _Form, floor: int) -> list[Quantity]:
        """Those of "three soldiers and a child were killed"."""
        stops = range(cue.start, max(floor, cue.start - _REACH), -1)
        before = [found for stop in stops if (found := self.ending.get(stop)) and found.tokens.start >= floor]
        before = [found for found in before if not found.is_subset or found.tokens.stop == cue.start]
        if len(before) > 1 and self._disagrees(before[0], before[1], cue):
            before.pop(0)
        if not before or not self._can_be_subject(before[0], cue, form):
            return []
        while len(before) > 1 and self._describes(before[0], before[1]):
            before.pop(0)
        group = before[:1]
        for quantity in before[1:]:
            joint = self._after_joint(quantity.tokens.stop)
            is_list = len(group) > 1 or self.text.word(joint - 1) != ","
            # In "they seized two men and a guard was killed", a verb already governs the first count.
            is_governed = self.text.word(quantity.tokens.start - 1).endswith("ed")
            if not (is_list and quantity.noun and self._starting_at(joint) == group[0]) or is_governed:
                break
            group.insert(0, quantity)
        return group

    def _disagrees(self, later: Quantity, earlier: Quantity, cue: range) -> bool:
        """In "two officers guarding a team were shot", the verb's plural passes over the nearest count."""
        is_plural = "were" in self.text.words[later.tokens.stop : cue.start]
        is_joined = self.wording.has("and", range(earlier.tokens.stop, later.tokens.start))
        return later.count == 1 and is_plural and not is_joined

    def _describes(self, later: Quantity, earlier: Quantity) -> bool:
        """In "two members of the crew died" and "four men in a crowd were hurt", the nearest noun is not counted."""
        between = range(earlier.tokens.stop, later.tokens.start)
        is_counted = later.figure != later.noun and later.count != 1
        is_linked = 0 < len(between) <= 4 and not self.wording.has_any(between, "and", "clause", "speech")
        return (
            is_linked
            and not is_counted
            and (later.figure == later.noun or self.wording.starts("against", between.start))
        )

    def _can_be_subject(self, quantity: Quantity, cue: range, form: _Form) -> bool:
        wording, between = self.wording, range(quantity.tokens.stop, cue.start)
        is_adjacent = wording.skip(between.start, "adverbs", "passive", "others") >= cue.start
        if form.grammar in {"noun", "none"}:
            return is_adjacent or (quantity.count == 0 and len(between) <= 4)
        if form.grammar == "transitive" and not wording.is_passive(cue.start):
            return len(between) <= 3 and self._is_participle(cue, quantity) and (is_adjacent or not quantity.noun)
        is_near = len(between) <= 4 and not wording.has_any(between, "clause", "speech", "definite")
        is_own_clause = wording.has_any(between, "speech", "pronouns")
        return (
            is_adjacent
            or is_near
            or (quantity.is_people and not is_own_clause)
            or (bool(quantity.noun) and quantity.count != 1 and not is_own_clause)
        )

    def _is_participle(self, cue: range, subject: Quantity | None) -> bool:
        """A heading drops "were", but in "two gunmen killed the mayor" the two are not the dead."""
        text, wording = self.text, self.wording
        is_verb = text.words[cue.start].endswith(("ing", "ant", "ando", "ron", "ent")) or text.word(cue.start - 1) in {
            "a",
            "ont",
            "to",
        }
        has_object = wording.starts("definite", cue.stop) or text.word(cue.stop) in {"a", "an", "him", "her", "them"}
        is_named = text.is_cased_at(cue.start) and text.capitalised(cue.stop) and text.word(cue.stop) not in WEEKDAYS
        is_culprit = subject and subject.noun and wording.starts("assailants", subject.noun.start)
        is_english = wording.language == "en"
        return (
            not is_verb
            and not (
                is_english
                and has_object
                and text.word(cue.stop + 1) not in {"morning", "afternoon", "evening", "week", "weekend"}
            )
            and not (is_named and is_culprit)
        )

    def _someone(self, cue: range, form: _Form, floor: int) -> list[Quantity]:
        """One person, where only a name or the grammar says so: "Ana Ruiz was killed"."""
        text, wording = self.text, self.wording
        if form.grammar not in {"transitive", "intransitive", "state"} or cue.start == self.sentence.start:
            return []
        opening = wording.skip_back(cue.start, "adverbs", "passive")
        if opening <= floor or wording.has_any(
            range(max(opening - 4, floor), opening), "things", "figurative", "measures", "question"
        ):
            return []
        is_singular = wording.has("singular", range(opening, cue.stop))
        is_named = (
            text.is_cased_at(opening)
            and opening > floor + 1
            and text.capitalised(opening - 1)
            and text.capitalised(opening - 2)
        )
        is_told = (
            form.grammar != "transitive"
            or wording.is_passive(cue.start)
            or (is_named and not text.capitalised(cue.stop) and text.word(cue.stop) in {"in", "at", "near", "by"})
        )
        subject = range(opening - 1, opening)
        return [Quantity(1, subject, subject)] if is_told and (is_singular or is_named) else []

    def _running_total(self, cue: range) -> list[Quantity]:
        """That of "the death toll from the flood has risen from 12 to 30"."""
        links = self.wording.phrases("toll links")
        for index in range(cue.stop, min(cue.stop + 2 * _REACH, self.sentence.stop)):
            found = self.starting.get(index)
            is_figure = (
                found
                and found.count
                and number_at(self.text, found.figure.start)
                and found.tokens.stop not in self.cue_tokens
            )
            if found and is_figure and (self.text.words[index - 1] in links or self.text.words[index] in links):
                is_outdated = self.wording.has("superseded", range(max(cue.start - 2, 0), cue.start))
                return [] if is_outdated or (found.count == 1 and found.noun) else [found]
        return []

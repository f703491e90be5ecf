"""How many people a text says were killed or wounded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal

from chainapp.events import Span
from chainapp.text.lexicon import listed
from chainapp.text.numbers import number_at
from chainapp.text.phrases import Phrases
from chainapp.text.quantities import Quantity, QuantityReader
from chainapp.text.tokens import Text

Kind = Literal["killed", "wounded"]
# By the list that a cue is in. A count may follow the cues of the first lists, and only precede the others.
_KINDS: dict[str, tuple[Kind, ...]] = {
    "shot": ("wounded",),
    "killed after": ("killed",),
    "wounded after": ("wounded",),
    "killed before": ("killed",),
    "wounded before": ("wounded",),
    "harmed": ("killed", "wounded"),
    "death toll": ("killed",),
    "injury toll": ("wounded",),
}
_TRANSITIVE = {"shot", "killed after", "wounded after"}
_REACH = 16  # tokens between a count and its cue
_LARGEST = 2_000_000_000


@dataclass(frozen=True)
class TollMention:
    kind: Kind
    count: int | None  # None when the text is vague: "dozens were hurt"
    span: Span  # of the figure
    people: Span | None  # who they were
    cue: int  # the token that says what befell them
    is_firm: bool = True  # False for "a man" and for "four were shot", which a stated figure outranks
    is_latest: bool = False  # "the toll rose to 30"


@lru_cache(maxsize=2)
def find_tolls(text: Text, language: str | None = None) -> list[TollMention]:
    """In reading order. Those who share a cue, as in "two soldiers and a child died", are separate mentions."""
    by_sentence = groupby(_cues(language).find(text), key=lambda cue: text.sentence_of[cue[0].start])
    return [
        toll
        for number, cues in by_sentence
        for toll in _SentenceReader(text, language, text.sentences[number], list(cues)).tolls()
    ]


def total(mentions: Iterable[TollMention]) -> int | None:
    """The sum for one sentence and kind."""
    counted = [mention for mention in mentions if mention.count is not None]
    if not counted:
        return None
    # "Five died, two of whom died at the scene" has two cues for the same people.
    sums = [sum(m.count or 0 for m in group) for _, group in groupby(counted, key=lambda mention: mention.cue)]
    return min(max(sums), _LARGEST)


@cache
def _cues(language: str | None) -> Phrases[str]:
    return Phrases((words, name) for name in _KINDS for words in listed(name, language))


class _SentenceReader:
    """Gives each cue the counts that follow it, or else those that precede it and are not yet taken."""

    def __init__(self, text: Text, language: str | None, sentence: range, cues: Sequence[tuple[range, str]]) -> None:
        self.text, self.language, self.sentence, self.cues = text, language, sentence, cues
        self.cue_tokens = {index for tokens, _ in cues for index in tokens}
        quantities = QuantityReader(text, language).read(sentence, self.cue_tokens)
        self.starting = {quantity.tokens.start: quantity for quantity in quantities}
        self.ending = {quantity.tokens.stop: quantity for quantity in quantities}

    def tolls(self) -> Iterator[TollMention]:
        floor, previous = self.sentence.start, list[Quantity]()
        for tokens, name in self.cues:
            if name.endswith("toll"):
                group = self._running_total(tokens)
            else:
                group = (self._objects(tokens) if name in _TRANSITIVE else []) or self._subjects(tokens, floor)
            if not group and self._shares_subject(tokens, floor, previous):
                group = previous
            yield from self._mentions(group, tokens, name)
            floor, previous = max([tokens.stop, *(quantity.tokens.stop for quantity in group)]), group

    def _mentions(self, group: list[Quantity], cue: range, name: str) -> Iterator[TollMention]:
        text = self.text
        is_denied = listed("negation", self.language).occur_in(text, range(max(cue.start - 2, 0), cue.start))
        is_denied = is_denied and not listed("not negation", self.language).ending_at(text, cue.start)
        for quantity in group:
            if (name == "harmed" or is_denied) and quantity.count != 0:
                continue
            people = text.span(quantity.people.start, quantity.people.stop) if quantity.people else None
            figure = text.span(quantity.figure.start, quantity.figure.stop)
            is_figure = quantity.count == 0 or bool(number_at(text, quantity.figure.start, self.language))
            for kind in _KINDS[name]:
                yield TollMention(
                    kind, quantity.count, figure, people, cue.start, is_figure and name != "shot", name.endswith("toll")
                )

    def _objects(self, cue: range) -> list[Quantity]:
        """ "... killing three soldiers and a child"."""
        if self._is_passive(cue) and self.language != "es":
            return []
        index = self._skip(cue.stop, "adverbs")
        if self.language == "es" and index not in self.starting:  # "murieron el lunes tres personas"
            index = next(
                (i for i in range(index, index + 4) if i in self.starting and self.text.word(i - 1)[-1:] in "so"), index
            )
        group: list[Quantity] = []
        while (quantity := self._starting_at(index)) and not self._belongs_to_next(quantity, cue, group):
            group.append(quantity)
            index = self._after_joint(quantity.tokens.stop)
        return group

    def _starting_at(self, index: int) -> Quantity | None:
        index = index if index in self.starting else self._skip(index, "definite", "modifiers")
        return self.starting.get(index)

    def _belongs_to_next(self, quantity: Quantity, cue: range, group: list[Quantity]) -> bool:
        """Whether it starts a clause of its own: "killed three, and four were hurt"."""
        following = self._skip(quantity.tokens.stop, "adverbs", "others")
        if following in self.cue_tokens:
            return bool(group) or cue.start in self.ending
        if group and self.text.word(quantity.tokens.start - 1) == ",":  # an apposition, unless the list goes on
            return self.text.word(quantity.tokens.stop) not in listed("and", self.language)
        return bool(group) and self.text.word(following) in listed("passive", self.language)

    def _after_joint(self, index: int) -> int:
        index += self.text.cased and self.language != "en" and self._is_adjective(index)
        stop = listed("and", self.language).end_of(self.text, index + (self.text.word(index) == ","))
        return stop if stop > index else -1

    def _is_adjective(self, index: int) -> bool:
        word = self.text.word(index)
        return word.isalpha() and word not in listed("function words", self.language) and index not in self.cue_tokens

    def _subjects(self, cue: range, floor: int) -> list[Quantity]:
        """ "Three soldiers and a child were killed"."""
        stops = range(cue.start, max(floor, cue.start - _REACH), -1)
        before = [q for stop in stops if (q := self.ending.get(stop)) and q.tokens.start >= floor and not q.is_subset]
        if not before or not self._can_be_subject(before[0], cue):
            return []
        # In "two members of the crew died", the count is not the noun nearest to the verb.
        while len(before) > 1 and before[0].figure == before[0].people and self._describes(before[0], before[1]):
            before.pop(0)
        group = before[:1]
        for quantity in before[1:]:
            joint = self._after_joint(quantity.tokens.stop)
            is_list = len(group) > 1 or self.text.word(joint - 1) != ","
            if not (is_list and quantity.people and self._starting_at(joint) == group[0] and self._is_first(quantity)):
                break
            group.insert(0, quantity)
        return group

    def _is_first(self, quantity: Quantity) -> bool:
        """Whether no verb governs it, as one does in "they seized two men and a guard was killed"."""
        previous = self.text.word(quantity.tokens.start - 1)
        return not previous.endswith("ed") or quantity.tokens.start == self.sentence.start

    def _describes(self, noun: Quantity, earlier: Quantity) -> bool:
        between = self.text.words[earlier.tokens.stop : noun.tokens.start]
        return 0 < len(between) <= 4 and between[0] not in listed("and", self.language)

    def _can_be_subject(self, quantity: Quantity, cue: range) -> bool:
        text = self.text
        is_adjacent = self._skip(quantity.tokens.stop, "adverbs", "passive", "others") >= cue.start
        is_active = _cues(self.language).at(text, cue.start)[1] in _TRANSITIVE and not self._is_passive(cue)  # type: ignore[index]
        if is_active and not self._is_intransitive(cue):
            # A headline drops "were", but in "two gunmen killed the mayor" the two are not the dead.
            following = text.word(cue.stop)
            has_object = following in listed("articles", "en") or following in listed("definite", self.language)
            has_object = has_object or (text.cased and text.capitalised(cue.stop) and not following.endswith("day"))
            is_culprit = bool(quantity.people and listed("assailants", self.language).at(text, quantity.people.start))
            is_verb = text.words[cue.start].endswith(("ing", "ant", "ando", "aron")) or text.word(cue.start - 1) in {
                "a",
                "ont",
            }
            return is_adjacent and not is_verb and not (has_object and (is_culprit or not quantity.count))
        if text.words[cue.start] in {"bodies", "body", "corps", "lives", "death", "mort", "injuries", "victims"}:
            return (
                is_adjacent
                or (text.words[cue.start] in {"injuries", "mort"} and bool(quantity.people))
                or quantity.count == 0
            )
        return is_adjacent or bool(quantity.people) or cue.start - quantity.tokens.stop <= 4

    def _is_intransitive(self, cue: range) -> bool:
        return self.language == "es" and self.text.words[cue.start].startswith(("mu", "fall", "per"))

    def _is_passive(self, cue: range) -> bool:
        index = cue.start
        while lead := listed("adverbs", self.language).ending_at(self.text, index):
            index = lead.start
        return self.text.word(index - 1) in listed("passive", self.language)

    def _shares_subject(self, cue: range, floor: int, previous: list[Quantity]) -> bool:
        """ "No one was killed or injured"."""
        is_next = cue.start == floor + 1 and self.text.words[floor] in {"or", "nor", "ou", "o"}
        return is_next and bool(previous) and previous[0].count == 0

    def _running_total(self, cue: range) -> list[Quantity]:
        """ "The death toll from the flood has risen from 12 to 30"."""
        for index in range(cue.stop, min(cue.stop + 2 * _REACH, self.sentence.stop)):
            quantity = self.starting.get(index)
            if quantity and quantity.count and not quantity.people and quantity.tokens.stop not in self.cue_tokens:
                links = listed("toll links", self.language)
                if self.text.words[index - 1] in links or self.text.words[index] in links:
                    return [quantity]
        return []

    def _skip(self, index: int, *names: str) -> int:
        while (stop := max(listed(name, self.language).end_of(self.text, index) for name in names)) > index:
            if index in self.cue_tokens:
                break
            index = stop
        return index

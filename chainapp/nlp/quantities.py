"""Counts of people: "at least three policemen", "a child", "no one", "dozens"."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from chainapp.core.loading import loading
from chainapp.nlp.numbers import NUMBER_WORDS, number_at
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.word_lists import listed
from chainapp.nlp.wording import Wording

_LONGEST_DESCRIPTION = 6  # tokens between a count and its noun
_NOT_COUNTS_AFTER = frozenset({"aged", "age", "ages", "both", "$", "£", "€", "/", "magnitude", "#"})
_ASIDE_MARKS = frozenset(",(-–—")
_AGED = ["-", "year", "-", "old"]


@dataclass(frozen=True)
class Quantity:
    count: int | None  # None when the text is vague
    tokens: range
    figure: range  # the words that give the count
    noun: range | None = None
    is_people: bool = False  # whether the noun is known to mean people
    is_subset: bool = False  # "including two children"


@cache
@loading()
def _openers(language: str) -> frozenset[str]:
    lists = ("nobody", "vague", "pair", "indefinite", "people", "assailants")
    return NUMBER_WORDS | {words[0] for name in lists for words in listed(name, language)}


class QuantityReader:
    """Finds the counts of people in one sentence. No quantity runs over a token in `stops`."""

    def __init__(self, wording: Wording, sentence: range, stops: Collection[int]) -> None:
        self.wording, self.text, self.sentence, self.stops = wording, wording.text, sentence, stops

    def read(self) -> list[Quantity]:
        found: list[Quantity] = []
        openers, words = _openers(self.wording.language), self.text.words
        for index in [
            i for i in self.sentence if (words[i] in openers or words[i][0].isdigit()) and i not in self.stops
        ]:
            if (not found or index >= found[-1].tokens.stop) and (quantity := self._at(index)):
                found.append(self._with_lead(quantity, found[-1] if found else None))
        return found

    def _at(self, index: int) -> Quantity | None:
        wording = self.wording
        is_article = self.text.words[index] in wording.phrases("indefinite")
        if is_article and (size := wording.end_of("group of", index + 1)) > index + 1 and number_at(self.text, size):
            return (whole := self._at(size)) and replace(whole, tokens=range(index, whole.tokens.stop))
        number = number_at(self.text, index + is_article, wording.language)
        if number and not (is_article and self.text.word(number[1]) == "-"):  # "a dozen", but "a 20-year-old"
            figure = range(index, number[1])
            if wording.precedes("between", index) and wording.starts(
                "and", figure.stop
            ):  # the lower figure is the safe one
                upper = number_at(self.text, figure.stop + 1, wording.language)
                figure = range(index, upper[1]) if upper else figure
            return (
                self._aged(figure)
                if self._is_no_count(range(index + is_article, figure.stop))
                else self._counted(number[0], figure)
            )
        # Neither "no immediate reports" nor the middle word of "as many as" is a count.
        if wording.starts("not negation", index) or wording.end_of("approximately", index - 1) > index + 1:
            return None
        for name, count in (("nobody", 0), ("vague", None), ("pair", 2), ("indefinite", 1)):
            if (stop := wording.end_of(name, index)) > index:
                return self._counted(count, range(index, stop))
        noun = self._person_after(index, reach=0)
        if (
            noun and wording.language == "fr" and number_at(self.text, noun[0].stop, "fr")
        ):  # "et déplacé 2 000 personnes"
            return None
        return noun and Quantity(None if noun[1] else 1, noun[0], noun[0], noun[0], is_people=True)

    def _counted(self, count: int | None, figure: range) -> Quantity | None:
        wording, first = self.wording, figure.stop
        is_article = len(figure) == 1 and self.text.words[figure.start] in wording.phrases("indefinite")
        if person := self._person_after(first, _LONGEST_DESCRIPTION):
            noun, is_plural = person
            if is_article and is_plural:  # "a police station"
                return None
            count = 2 if is_article and wording.starts("pair", noun.start) else count
            return Quantity(count, range(figure.start, noun.stop), figure, noun, is_people=True)
        first = wording.skip(first, "others") if first not in self.stops else first
        stop = self._end_of_noun(first + wording.starts("of", first) * (wording.language != "en"))
        if stop <= first + (not is_article and wording.starts("of", first)):
            if count == 2 and wording.starts("people", figure[-1]):  # "a couple"
                return Quantity(count, figure, figure, figure[-1:], is_people=True)
            is_pronoun = not is_article or self.text.words[figure.start] not in {"a", "an"}
            return Quantity(count, range(figure.start, first), figure) if is_pronoun else None
        noun = range(first, stop)
        head = stop - 1 if wording.language == "en" else first
        if wording.starts_any(head, "things", "weapons", "measures", "figurative", "other fields"):
            return None
        return Quantity(count, range(figure.start, stop), figure, noun)

    def _end_of_noun(self, first: int) -> int:
        """The end of a noun that no list has: up to three plain words, of which a plural is the last."""
        stop = first
        while stop < min(first + 3, self.sentence.stop) and self._is_plain(stop):
            stop += 1
            if self.text.words[stop - 1].endswith("s") and self.text.word(stop) != "-":
                break
        return stop

    def _is_plain(self, index: int) -> bool:
        word = self.text.words[index]
        is_verb = self.wording.language == "en" and word.endswith("ed")
        is_closed = (
            word in self.wording.phrases("function words")
            or word in WEEKDAYS
            or self.wording.starts_any(index, "adverbs", "passive")
        )
        return (word.isalpha() or word == "-") and not (is_verb or is_closed or index in self.stops)

    def _is_no_count(self, figure: range) -> bool:
        """Whether the number is a measure, an age, a date or a time."""
        text = self.text
        word, previous, following = text.words[figure.start], text.word(figure.start - 1), text.word(figure.stop)
        # "from 15 to 27 years old"
        upper = number_at(text, figure.stop + 1) if following in {"to", "and", "a", "et", "y"} else None
        unit = upper[1] if upper else figure.stop
        if self._is_hyphen(figure.stop) or (self.wording.starts("measures", unit) and unit not in self.stops):
            return True
        if previous == "of" and self.wording.precedes("young", figure.start - 1):  # "a girl of nine"
            return True
        if not word[0].isdigit():
            return False
        may_be_date = previous in MONTHS or (len(word) == 4 and word[:2] in {"19", "20"})
        return (
            text.word(figure.stop + (following in {"de", "of"})) in MONTHS
            or (may_be_date and not self._person_at(figure.stop))
            or (previous in {",", "(", "and"} and text.word(unit if previous == "," else figure.stop) in {",", ")"})
            or (following == ":" and text.is_glued(figure.stop + 1))
            or self._opens_a_name(figure)
            or previous in _NOT_COUNTS_AFTER
            or self._is_hyphen(figure.start - 1)
            or (previous == ":" and text.word(figure.start - 2).isdigit())
        )

    def _opens_a_name(self, figure: range) -> bool:
        """Whether the number starts a name, as in "7 Action News" and "50 Cent", but not "7 Kenyan soldiers"."""
        text, first = self.text, figure.stop
        is_name = first in self.sentence and text.is_cased_at(first) and text.capitalised(first)
        return is_name and not (
            text.words[first].endswith(("s", "ese")) or self._person_after(first, _LONGEST_DESCRIPTION)
        )

    def _is_hyphen(self, index: int) -> bool:
        return self.text.word(index) == "-" and self.text.is_glued(index)

    def _aged(self, figure: range) -> Quantity | None:
        """The one person that an age describes, as in "19-year-old John Doe"."""
        if self.text.words[figure.stop : figure.stop + len(_AGED)] != _AGED:
            return None
        noun = self._person_after(figure.stop + 1, reach=0)
        return noun and Quantity(1, range(figure.start, noun[0].stop), noun[0], noun[0], is_people=True)

    def _person_at(self, index: int) -> tuple[range, bool] | None:
        """A noun for people, and whether it is plural."""
        lists = (self.wording.phrases(name) for name in ("assailants", "people"))
        return next((found for phrases in lists if (found := phrases.at(self.text, index))), None)

    def _person_after(self, first: int, reach: int) -> tuple[range, bool] | None:
        """The people that a phrase counts. In English they are the last of a run: "police officers"."""
        wording, found, index = self.wording, None, first
        while index < self.sentence.stop and index not in self.stops:
            word = self.text.words[index]
            if person := self._person_at(index):
                found, index = person, person[0].stop
                if wording.language != "en":
                    break
                continue
            is_link = index == first and (word in wording.phrases("others") or wording.starts("of", index))
            is_link |= index == first + 1 and wording.precedes("of", index) and word in wording.phrases("possessive")
            is_description = (word.isalnum() or word == "-") and word not in wording.phrases("function words")
            is_verb = index > first and word.endswith("ed") and word not in wording.phrases("modifiers")
            if found or index - first >= reach or is_verb or not (is_link or is_description):
                break
            index += 1
        return found

    def _with_lead(self, quantity: Quantity, previous: Quantity | None) -> Quantity:
        """Extend a quantity over a leading "at least", and note a leading "including"."""
        wording = self.wording
        first = max(wording.skip_back(quantity.tokens.start, "approximately"), previous.tokens.stop if previous else 0)
        first += first in self.stops  # the "à" of "coûter la vie à"
        mark = self.text.word(first - 1)
        is_subset = wording.precedes("subset", first)
        if previous and not is_subset:
            is_appended = mark in _ASIDE_MARKS and wording.starts("subset", quantity.figure.stop)
            is_joined = previous.is_subset and first == previous.tokens.stop + 1 and wording.starts("and", first - 1)
            is_subset = is_appended or is_joined
        return replace(quantity, tokens=range(first, quantity.tokens.stop), is_subset=is_subset)

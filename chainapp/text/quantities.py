"""Counts of people: "at least three policemen", "a child", "no one", "dozens"."""

from collections.abc import Collection
from dataclasses import dataclass

from chainapp.text.lexicon import listed
from chainapp.text.numbers import number_at
from chainapp.text.periods import MONTHS
from chainapp.text.tokens import Text

_LONGEST_DESCRIPTION = 4  # tokens between a number and its noun


@dataclass(frozen=True)
class Quantity:
    count: int | None  # None when the text is vague
    tokens: range
    figure: range  # the words that give the count
    people: range | None  # the noun that is counted
    is_subset: bool = False  # "including two children"


class QuantityReader:
    def __init__(self, text: Text, language: str | None) -> None:
        self.text, self.language = text, language
        self.function_words = listed("function words", language)

    def read(self, sentence: range, stops: Collection[int]) -> list[Quantity]:
        """From left to right. No quantity runs over a token in `stops`."""
        found: list[Quantity] = []
        index = sentence.start
        while index < sentence.stop:
            quantity = None if index in stops else self._at(index, sentence, stops)
            if quantity:
                found.append(self._marked(quantity, found[-1] if found else None))
            index = quantity.tokens.stop if quantity else index + 1
        return found

    def person_at(self, index: int) -> tuple[range, bool] | None:
        """A noun for people, and whether it is plural."""
        text, language = self.text, self.language
        return listed("assailants", language).at(text, index) or listed("people", language).at(text, index)

    def _at(self, index: int, sentence: range, stops: Collection[int]) -> Quantity | None:
        text, language = self.text, self.language
        if number := number_at(text, index, language):
            return self._counted(number[0], range(index, number[1]), sentence, stops)
        for name, count in (("nobody", 0), ("vague", None), ("indefinite", 1)):
            if found := listed(name, language).at(text, index):
                return self._counted(count, found[0], sentence, stops)
        if person := self._people_after(index, sentence, stops, reach=0):
            return Quantity(None if person[1] else 1, person[0], person[0], person[0])
        return None

    def _counted(self, count: int | None, figure: range, sentence: range, stops: Collection[int]) -> Quantity | None:
        text, language = self.text, self.language
        is_article = len(figure) == 1 and text.words[figure.start] in listed("indefinite", language)
        if is_article and (inner := number_at(text, figure.stop, language)):  # "a dozen", "a 20-year-old"
            if text.word(inner[1]) != "-":
                return None
        elif self._is_no_count(figure):
            return self._aged(figure, sentence, stops)
        person = self._people_after(figure.stop, sentence, stops, _LONGEST_DESCRIPTION + 3 * is_article)
        if is_article and person and person[1] and text.words[figure.start] != "another":  # "a police station"
            return None
        if person:
            return Quantity(count, range(figure.start, person[0].stop), figure, person[0])
        stop = listed("others", language).end_of(text, figure.stop)
        is_pronoun = stop in stops or text.word(stop) in self.function_words or not text.word(stop).isalpha()
        if (is_article and (not is_pronoun or text.words[figure.start] in {"a", "an"})) or self._is_thing(stop):
            return None
        return Quantity(count, range(figure.start, stop), figure, None)

    def _is_thing(self, index: int) -> bool:
        index = listed("modifiers", self.language).end_of(self.text, index)
        return any(listed(name, self.language).at(self.text, index) for name in ("things", "weapons", "measures"))

    def _is_no_count(self, figure: range) -> bool:
        """Whether the number is a measure, an age, a date or a time."""
        text = self.text
        previous, following = text.word(figure.start - 1), text.word(figure.stop)
        if following == "-" or listed("measures", self.language).at(text, figure.stop):
            return True
        if not text.words[figure.start][0].isdigit():
            return False
        is_year = len(text.words[figure.start]) == 4 and text.words[figure.start][:2] in {"19", "20"}
        return (
            following in MONTHS
            or (following in {"de", "of"} and text.word(figure.stop + 1) in MONTHS)
            or (previous in MONTHS and (is_year or not self.person_at(figure.stop)))
            or (is_year and not self.person_at(figure.stop))
            or (previous in {",", "(", "and"} and following in {",", ")"})
            or previous in {"aged", "age", "ages", "$", "£", "€", "/", "magnitude", "-", "#"}
            or (previous == ":" and text.word(figure.start - 2).isdigit())
        )

    def _aged(self, figure: range, sentence: range, stops: Collection[int]) -> Quantity | None:
        """ "19-year-old John Doe" is one person."""
        if self.text.words[figure.stop : figure.stop + 4] != ["-", "year", "-", "old"]:
            return None
        person = self._people_after(figure.stop + 1, sentence, stops, 0)
        return person and Quantity(1, range(figure.start, person[0].stop), person[0], None)

    def _people_after(
        self, first: int, sentence: range, stops: Collection[int], reach: int
    ) -> tuple[range, bool] | None:
        """The noun that a phrase counts. In English it is the last of a run: "police officers"."""
        found, index = None, first
        while index < sentence.stop and index not in stops:
            word = self.text.words[index]
            if person := self.person_at(index):
                found, index = person, person[0].stop
                if self.language in {"fr", "es"}:
                    break
            elif (
                found
                or index - first >= reach
                or not (word.isalnum() or word == "-")
                or (word in self.function_words and not (index == first and self._leads_to_noun(word)))
            ):
                break
            else:
                index += 1
        return found

    def _leads_to_noun(self, word: str) -> bool:
        return word in listed("others", self.language) or word in listed("of", self.language)

    def _marked(self, quantity: Quantity, previous: Quantity | None) -> Quantity:
        text, first = self.text, quantity.tokens.start
        lead = listed("approximately", self.language).ending_at(text, first)
        first = lead.start if lead else first
        subset = listed("subset", self.language)
        is_subset = bool(
            subset.ending_at(text, first)
            or (previous and text.word(first - 1) in {",", "(", "-"} and subset.at(text, quantity.figure.stop))
            or (previous and previous.is_subset and first - previous.tokens.stop <= 2 and self._is_and(first - 1))
        )
        return Quantity(quantity.count, range(first, quantity.tokens.stop), quantity.figure, quantity.people, is_subset)

    def _is_and(self, index: int) -> bool:
        return self.text.word(index) in listed("and", self.language) and self.text.word(index - 1) != ","

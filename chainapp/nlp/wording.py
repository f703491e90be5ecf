"""Asking which of a language's word lists match where in a text."""

from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.tokens import Text
from chainapp.nlp.word_lists import LANGUAGES, lists_of

_LONGEST_RUN = 10  # tokens that one skip passes over


class Wording:
    def __init__(self, text: Text, language: str | None) -> None:
        self.text = text
        self.language = language if language and language in LANGUAGES else "en"
        self._lists = lists_of(self.language)

    def phrases(self, name: str) -> PhraseMatcher[bool]:
        return self._lists[name]

    def starts(self, name: str, index: int) -> bool:
        return self._lists[name].at(self.text, index) is not None

    def starts_any(self, index: int, *names: str) -> bool:
        return self._lists[names].at(self.text, index) is not None

    def precedes(self, name: str, index: int) -> bool:
        return self._lists[name].ending_at(self.text, index) is not None

    def end_of(self, name: str, index: int) -> int:
        """The token after the phrase that starts here, or `index` itself if none does."""
        return found[0].stop if (found := self._lists[name].at(self.text, index)) else index

    def has(self, name: str, tokens: range) -> bool:
        """Whether a phrase of the list starts among the tokens."""
        return bool(self._lists[name].find(self.text, tokens))

    def has_any(self, tokens: range, *names: str) -> bool:
        return bool(self._lists[names].find(self.text, tokens))

    def found(self, name: str, tokens: range) -> list[range]:
        return [found for found, _ in self._lists[name].find(self.text, tokens)]

    def skip(self, index: int, *names: str) -> int:
        """The token after the run of phrases from these lists that starts here."""
        phrases, limit = self._lists[names], index + _LONGEST_RUN
        while index < limit and (found := phrases.at(self.text, index)):
            index = found[0].stop
        return index

    def skip_back(self, index: int, *names: str) -> int:
        """Where the run of phrases from these lists that ends before the token begins."""
        phrases, earliest = self._lists[names], index - _LONGEST_RUN
        while (lead := phrases.ending_at(self.text, index)) and lead.start >= earliest:
            if lead.start < self.text.sentence_around(index).start:
                break
            index = lead.start
        return index

    def around(self, tokens: range, before: int, after: int) -> range:
        """The tokens with some on either side, inside their sentence."""
        sentence = self.text.sentence_around(tokens.start)
        return range(max(tokens.start - before, sentence.start), min(tokens.stop + after, sentence.stop))

    def is_passive(self, verb: int) -> bool:
        first = self.skip_back(verb, "adverbs")
        if self.text.word(first - 1) == "and" and self.text.word(first - 2).endswith(("ed", "en")):
            first = self.skip_back(first - 2, "adverbs")  # "were abducted and killed"
        return not self.text.word(verb).endswith("ing") and self.precedes("passive", first)

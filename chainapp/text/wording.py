"""Asking which of a language's word lists match where in a text."""

from chainapp.text.lexicon import LANGUAGES, listed
from chainapp.text.phrases import Phrases
from chainapp.text.tokens import Text

_LONGEST_RUN = 10  # tokens that one skip passes over


class Wording:
    def __init__(self, text: Text, language: str | None) -> None:
        self.text = text
        self.language = language if language and language in LANGUAGES else "en"

    def phrases(self, name: str) -> Phrases[bool]:
        return listed(name, self.language)

    def starts(self, name: str, index: int) -> bool:
        return listed(name, self.language).at(self.text, index) is not None

    def starts_any(self, index: int, *names: str) -> bool:
        return any(self.starts(name, index) for name in names)

    def precedes(self, name: str, index: int) -> bool:
        return listed(name, self.language).ending_at(self.text, index) is not None

    def end_of(self, name: str, index: int) -> int:
        """The token after the phrase that starts here, or `index` itself if none does."""
        return found[0].stop if (found := listed(name, self.language).at(self.text, index)) else index

    def has(self, name: str, tokens: range) -> bool:
        """Whether a phrase of the list starts among the tokens."""
        return bool(listed(name, self.language).find(self.text, tokens))

    def has_any(self, tokens: range, *names: str) -> bool:
        return any(self.has(name, tokens) for name in names)

    def found(self, name: str, tokens: range) -> list[range]:
        return [found for found, _ in listed(name, self.language).find(self.text, tokens)]

    def skip(self, index: int, *names: str) -> int:
        """The token after the run of phrases from these lists that starts here."""
        limit = index + _LONGEST_RUN
        while index < limit and (stop := max(self.end_of(name, index) for name in names)) > index:
            index = stop
        return index

    def skip_back(self, index: int, *names: str) -> int:
        """Where the run of phrases from these lists that ends before the token begins."""
        floor = max(self.text.sentence_around(index).start, index - _LONGEST_RUN)
        while index > floor:
            leads = [lead.start for name in names if (lead := listed(name, self.language).ending_at(self.text, index))]
            if not leads or min(leads) < floor:
                break
            index = min(leads)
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

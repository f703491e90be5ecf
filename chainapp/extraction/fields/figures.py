"""The numbers that a text states, whole or not."""

from collections.abc import Iterator

from chainapp.events import Span
from chainapp.extraction.fields.numbers import stated_numbers
from chainapp.nlp.numbers import NUMBER_WORDS
from chainapp.nlp.tokens import Text


def figures(text: Text, language: str | None = None) -> Iterator[tuple[int | float, Span]]:
    """Each number with its sign and its span, in reading order. Implied ones, such as "a", are left out."""
    for number in stated_numbers(text, range(len(text.words)), language or ""):
        first = number.tokens.start
        if text.words[first][0].isdigit() or text.words[first] in NUMBER_WORDS:
            is_negative = text.word(first - 1) in ("-", "−") and text.is_glued(first) and not text.is_glued(first - 1)
            value = -abs(number.value) if is_negative else number.value
            yield value, text.span(first - is_negative, number.tokens.stop)

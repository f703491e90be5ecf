"""Text without case or accents."""

import unicodedata


class _Folding(dict[int, str]):
    """A table for str.translate that gives exactly one character for each."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        base = unicodedata.normalize("NFD", letter.lower())[0]
        self[code] = " " if letter.isspace() else base if base.isascii() else letter.lower()[0]
        return self[code]


_FOLDING = _Folding(str.maketrans("’‘ʼʻ`«»“”‐‑łŁøØđĐıħĦəƏ", "'''''\"\"\"\"--llooddihhaa"))  # type: ignore[arg-type]


def fold(text: str) -> str:
    """Lower case, without accents or line breaks, and of the same length, so that offsets carry over."""
    return text.translate(_FOLDING)


def unicode_words(text: str) -> list[str]:
    """The runs of letters, their marks and digits, in any script."""
    # Not \w, which would cut Hindi and Arabic words at their vowel signs.
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()

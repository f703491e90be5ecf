"""Lines of text, from characters and their places on a page."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from chainapp.intake.bidi import RIGHT_TO_LEFT, in_logical_order, runs_from_right

# In ems.
_GUTTER = 0.9
_WORD_GAP = 0.24
_ALEF_LAM = re.compile("^([آأإا])(ل)$")


class TextBox(NamedTuple):
    """A character or a line. Its baseline is measured down the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its font

    def is_level_with(self, other: "TextBox") -> bool:
        return abs(self.baseline - other.baseline) <= max(self.size, other.size) / 2


def lines_of(characters: Sequence[TextBox]) -> list[TextBox]:
    """Group characters into lines, in the order of drawing. A line ends at a gap as wide as a gutter."""
    lines: list[TextBox] = []
    for row in _rows(characters):
        text = "".join(character.text for character in row)
        is_mixed = bool(RIGHT_TO_LEFT.search(text))
        found = [_line(run, is_mixed) for run in _runs(_glyphs(row) if is_mixed else row)]
        lines += reversed(found) if is_mixed and runs_from_right(text) else found
    return [line for line in lines if line.text]


def _line(run: list[TextBox], is_mixed: bool) -> TextBox:
    texts, inked = [run[0].text], [one for one in run if one.text != " "]
    for before, one in pairwise(run):
        is_apart = before.text != " " != one.text and one.left - before.right > _WORD_GAP * one.size
        texts += [" ", one.text] if is_apart else [one.text]
    typical = sorted(inked, key=lambda one: one.size)[len(inked) // 2]
    text = " ".join((in_logical_order(texts) if is_mixed else "".join(texts)).split())
    return typical._replace(text=text, left=min(one.left for one in inked), right=max(one.right for one in inked))


def _rows(characters: Sequence[TextBox]) -> Iterator[list[TextBox]]:
    """Runs of characters on one baseline. None starts with a space."""
    row: list[TextBox] = []
    last = None
    for character in characters:
        if character.text != " " and not (last and unicodedata.combining(character.text)):
            if last and not character.is_level_with(last):
                yield row
                row = []
            last = character
        if last:
            row.append(character)
    if last:
        yield row


def _runs(row: list[TextBox]) -> Iterator[list[TextBox]]:
    start, last = 0, row[0]
    for index, character in enumerate(row):
        if character.text != " ":
            gap = max(character.left - last.right, last.left - character.right)
            if gap > _GUTTER * max(character.size, last.size) > 0:
                yield row[start:index]
                start = index
            last = character
    yield row[start:]


def _glyphs(row: list[TextBox]) -> list[TextBox]:
    """A row's glyphs from left to right. PDFium gives right-to-left words whole, but either way round."""
    letters: list[tuple[TextBox, int]] = []  # each with the number of its word
    marks = []
    for number, (is_space, word) in enumerate(groupby(row, key=lambda character: character.text == " ")):
        for _, same_origin in groupby(() if is_space else word, key=lambda character: character.left):
            glyph = _ligature(list(same_origin))
            if unicodedata.combining(glyph.text[0]) and letters:
                marks.append(glyph)
            else:
                letters.append((glyph, number))
    letters.sort(key=lambda letter: letter[0].left)
    for mark in marks:
        index = bisect_right(letters, (mark.left + mark.right) / 2, lo=1, key=lambda letter: letter[0].left) - 1
        glyph, number = letters[index]
        letters[index] = glyph._replace(text=glyph.text + mark.text), number
    glyphs = [letters[0][0]]
    for (_, word_before), (glyph, number) in pairwise(letters):
        glyphs += [glyph] if number == word_before else [glyph._replace(text=" "), glyph]
    return glyphs


def _ligature(characters: list[TextBox]) -> TextBox:
    """The characters that one glyph stands for, in reading order. Arabic joins lam to alef, and never the reverse."""
    if any(RIGHT_TO_LEFT.match(character.text) for character in characters):
        characters = sorted(characters, key=lambda one: (not unicodedata.combining(one.text), one.right))[::-1]
    text = _ALEF_LAM.sub(r"\2\1", "".join(character.text for character in characters))
    return characters[0]._replace(text=text, right=max(character.right for character in characters))

"""From the order in which Arabic or Hebrew stands on a page to the order in which it is read."""

import re
import unicodedata
from collections.abc import Sequence

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "WS": "S"}  # and N for the rest
_NUMBER_OR_LATIN = re.compile(r"L(?:[LNS]*L)?|D(?:N?D)*")
_MIRRORED = str.maketrans("()[]", ")(][")


def runs_from_right(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def in_logical_order(glyphs: Sequence[str]) -> str:
    """Undo the bidirectional algorithm on glyphs given from left to right. Numbers and Latin words are not reversed."""
    ordered = list(glyphs)
    classes = "".join(_CLASSES.get(unicodedata.bidirectional(glyph[0]), "N") for glyph in glyphs)
    for stretch in re.finditer(r".+" if runs_from_right("".join(glyphs)) else r"R(?:[^L]*R)?", classes):
        for run in (*_NUMBER_OR_LATIN.finditer(classes, *stretch.span()), stretch):
            ordered[run.start() : run.end()] = reversed(ordered[run.start() : run.end()])
    text = "".join(ordered)
    # Some programs name a bracket by its shape, and others by its meaning.
    return text.translate(_MIRRORED) if re.search(r"(?:^|\s)[)\]]|^[^(\[]*\).*\(", text) else text

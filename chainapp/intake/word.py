"""The text of a Word document, as it would be printed."""

import io
import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import iterparse

from chainapp.errors import UserError
from chainapp.intake.limits import UNPACKED_BYTES, check_count
from chainapp.intake.office import check_unpacked, refusing_damage
from chainapp.intake.published import published_in
from chainapp.intake.text import Article

_PART = re.compile(r"word/(document\d*|footnotes|endnotes|header\d*|styles)\.xml")
_STYLES = "word/styles.xml"
_SPACING = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_NOT_TEXT = {"Fallback", "moveFrom", "rPrChange", "pPrChange", "tabs"}  # copies, former states and tab stops
_FOREIGN = {"altChunk", "OLEObject"}


def text_parts(data: bytes) -> list[str]:
    with refusing_damage("a DOCX"), ZipFile(io.BytesIO(data)) as archive:
        parts = [archive.getinfo(name) for name in sorted(archive.namelist()) if _PART.fullmatch(name)]
        if not any("document" in part.filename for part in parts):
            raise UserError("It is not a DOCX file.")
        check_unpacked(archive, parts, UNPACKED_BYTES)
        return [part.filename for part in parts]


def read_docx(data: bytes) -> Article:
    """A page header gives only the date: the office that it names is not where anything happened."""
    with refusing_damage("a DOCX"), ZipFile(io.BytesIO(data)) as archive:
        parts = text_parts(data)
        reader = _PartReader(_hidden_styles(archive.open(_STYLES)) if _STYLES in parts else set())
        texts = {part: reader.text(archive.open(part)) for part in parts if part != _STYLES}
    headers = [texts.pop(part) for part in parts if "header" in part]
    text = re.sub(r"\n{3,}", "\n\n", "".join(texts.values())).strip()
    published = next(filter(None, map(published_in, (text, *headers))), "")
    return Article(text, published=published, unread="A file embedded in it was not read." * reader.has_foreign_part)


def _elements(part: IO[bytes]) -> Iterator[tuple[str, Element]]:
    """Each element as it ends, with its local name."""
    depth = skipping = 0
    for event, element in iterparse(part, events=("start", "end"), forbid_dtd=True):
        name, step = element.tag.rpartition("}")[2], 1 if event == "start" else -1
        depth += step
        check_count(depth, 256, "levels of nesting")
        if name in _NOT_TEXT:
            skipping += step
        if event == "end":
            if not skipping:
                yield name, element
            element.clear()


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _is_on(switch: Element) -> bool:
    return _attribute(switch, "val") not in ("0", "false", "off")


def _hidden_styles(part: IO[bytes]) -> set[str]:
    styles, is_hidden = set(), False
    for name, element in _elements(part):
        if name == "style" and is_hidden:
            styles.add(_attribute(element, "styleId"))
        is_hidden = _is_on(element) if name == "vanish" else is_hidden and name != "style"
    return styles


class _PartReader:
    """Reads text with tracked changes accepted and hidden runs left out. Tables and text boxes are included."""

    def __init__(self, hidden_styles: set[str]) -> None:
        self.hidden_styles, self.has_foreign_part = hidden_styles, False

    def text(self, part: IO[bytes]) -> str:
        pieces, in_hidden_paragraph, is_hidden = [], False, False
        for name, element in _elements(part):
            if name == "pStyle":
                in_hidden_paragraph = _attribute(element, "val") in self.hidden_styles
            elif name == "rStyle":
                is_hidden |= _attribute(element, "val") in self.hidden_styles
            elif name == "vanish":
                is_hidden = _is_on(element)
            elif name in ("r", "pPr", "p"):  # each ends the reach of a run's properties
                is_hidden = in_hidden_paragraph = in_hidden_paragraph and name != "p"
            if not is_hidden:
                pieces.append((element.text or "") if name == "t" else _SPACING.get(name, ""))
            self.has_foreign_part |= name in _FOREIGN
        return "".join(pieces)

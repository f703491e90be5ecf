"""The text of a PDF file, from its text layer or by OCR."""

import ctypes
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2 import raw

from chainapp.errors import UserError
from chainapp.intake.layout import page_text
from chainapp.intake.limits import PDF_PAGES, SCANNED_PAGES, TEXT_CHARACTERS, check_count
from chainapp.intake.lines import TextBox, lines_of
from chainapp.intake.ocr import DPI, recognise
from chainapp.intake.pagination import joined_pages, without_running_heads
from chainapp.intake.published import published_in
from chainapp.intake.text import Article, one_line

_STAMP = 100  # characters: a scanner's stamp or a page number does not make a page text
_LONGEST_SIDE = 4000  # pixels
_SUBSTITUTES = {0x02: "-", 0xFFFE: "-", 9: " ", 0xA0: " "}  # PDFium marks a hyphen at a line's end
_SKEW = 15  # degrees. The text layer of a crooked scan leans by less, and a watermark by more


def read_pdf(data: bytes) -> Article:
    with opened(data) as pdf:
        layers, scans = _text_layers(pdf)
        bodies, footers = without_running_heads([layer[0] for layer in layers])
        texts, unread = [page_text(body) for body in bodies], defaultdict(list)
        for index in scans:
            try:
                with closing(pdf[index]) as page:
                    texts[index] = max(texts[index], _recognised(page), key=len)
            except UserError as error:
                unread[str(error)].append(index + 1)
        title = one_line(pdf.get_metadata_value("Title"))
    # What stands beside the text goes last, where it cuts no sentence.
    asides = dict.fromkeys([*footers, *(page_text(lines) for layer in layers for lines in layer[1:])])
    text = "\n\n".join(filter(None, [joined_pages(texts), *asides]))
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # PDFium counts in UTF-16
    notes = (f"{_pages_named(pages)} not read. {cause}" for cause, pages in unread.items())
    return Article(text, title, published_in(text), " ".join(notes))


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            check_count(len(pdf), PDF_PAGES, "pages")
            yield pdf
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise UserError("The PDF needs a password." if locked else "It is damaged, or is not a PDF.") from None


def _text_layers(pdf: pypdfium2.PdfDocument) -> tuple[list[list[list[TextBox]]], list[int]]:
    """Each page's lines for each direction of writing, the main one first, and the indexes of the scanned pages."""
    layers, scans, length = [], [], 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            length += layer.count_chars()
            check_count(length, TEXT_CHARACTERS, "characters")
            directions = sorted(_characters(layer).values(), key=len, reverse=True)
            layers.append([lines_of(characters) for characters in directions] or [[]])
            if _is_scan(page, layer.count_chars()):
                scans.append(index)
    check_count(len(scans), SCANNED_PAGES, "scanned pages")
    return layers, scans


def _characters(layer: pypdfium2.PdfTextPage) -> dict[int, list[TextBox]]:
    """The characters by the angle that they are written at, each measured along and across that direction."""
    found: dict[int, list[TextBox]] = defaultdict(list)
    angle, handle = 0, layer.raw
    box, matrix, x, y = raw.FS_RECTF(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    for index in range(layer.count_chars()):
        code = min(raw.FPDFText_GetUnicode(handle, index), sys.maxunicode)
        text = _SUBSTITUTES.get(code) or chr(code)
        if text in "\r\n":  # PDFium's guesses, which cut sideways lines at random
            continue
        if text == " ":  # one that PDFium has inferred has no place
            found[angle].append(TextBox(text, 0, 0, 0, 0))
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        degrees = math.degrees(math.atan2(matrix.b, matrix.a))
        upright = 90 * round(degrees / 90)
        angle = (upright if abs(degrees - upright) < _SKEW else round(degrees)) % 360
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        end = max(box.left * cos, box.right * cos) + max(box.top * sin, box.bottom * sin)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        if size < (box.top - box.bottom) / 4:  # a Type 3 font may have any scale
            size = box.top - box.bottom
        found[angle].append(TextBox(text, x.value * cos + y.value * sin, end, x.value * sin - y.value * cos, size))
    return found


def _is_scan(page: pypdfium2.PdfPage, characters: int) -> bool:
    if characters > _STAMP:
        return False
    boxes = (image.get_bounds() for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > (page.get_width() * page.get_height() / 4 if characters else 0)


def _recognised(page: pypdfium2.PdfPage) -> str:
    scale = min(DPI / 72, _LONGEST_SIDE / max(page.get_size()))
    bitmap = page.render(scale=scale, grayscale=True)
    return recognise(bitmap.to_numpy().reshape(bitmap.height, bitmap.width))


def _pages_named(numbers: list[int]) -> str:
    return f"Page {numbers[0]} was" if len(numbers) == 1 else f"Pages {', '.join(map(str, numbers))} were"

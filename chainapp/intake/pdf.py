"""The text of a PDF file. Scanned pages go through Tesseract."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2

from chainapp.errors import ServiceError, UserError
from chainapp.intake.limits import PDF_PAGES, SCANNED_PAGES, TEXT_CHARACTERS, check_count
from chainapp.intake.programs import can_read_scans, output_of
from chainapp.intake.published import published_in
from chainapp.intake.text import Article, one_line

_STAMP = 100  # characters: a scanner's stamp or a page number does not make a page text
_DPI = 250
_LONGEST_SIDE = 4000  # pixels
_OCR_LANGUAGES = ("eng", "fra", "spa")
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # how PDFium marks a word that was broken across lines


def read_pdf(data: bytes) -> Article:
    with opened(data) as pdf:
        text = "\n\n".join(filter(None, _page_texts(pdf)))
        return Article(text, one_line(pdf.get_metadata_value("Title")), published_in(text))


@contextmanager
def opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            check_count(len(pdf), PDF_PAGES, "pages")
            yield pdf
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise UserError("The PDF needs a password." if locked else "It is damaged, or is not a PDF.") from None


def _page_texts(pdf: pypdfium2.PdfDocument) -> list[str]:
    texts, scans, length = [], [], 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            layer = page.get_textpage()
            length += layer.count_chars()
            check_count(length, TEXT_CHARACTERS, "characters")
            texts.append(_LINE_END_HYPHEN.sub("", layer.get_text_range()).replace("\r\n", "\n").strip())
            if _is_scan(page, texts[-1]):
                scans.append(index)
    check_count(len(scans), SCANNED_PAGES, "scanned pages")
    if scans and not can_read_scans():
        raise UserError(f"Page {scans[0] + 1} is a scan. Install Tesseract (tesseract-ocr), and then retry.")
    for index in scans:
        with closing(pdf[index]) as page:
            texts[index] = max(texts[index], _recognised(page), key=len)
    return texts


def _is_scan(page: pypdfium2.PdfPage, text: str) -> bool:
    if len(text) > _STAMP:
        return False
    boxes = (image.get_bounds() for image in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > (page.get_width() * page.get_height() / 4 if text else 0)


def _recognised(page: pypdfium2.PdfPage) -> str:
    scale = min(_DPI / 72, _LONGEST_SIDE / max(page.get_size()))
    bitmap = page.render(scale=scale, grayscale=True)
    image = b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + bitmap.to_numpy().tobytes()
    try:
        installed = output_of(["tesseract", "--list-langs"]).split()
        languages = "+".join(language for language in _OCR_LANGUAGES if language in installed)
        command = ["tesseract", "stdin", "stdout", "--dpi", str(_DPI), "-l", languages]
        return output_of(command, image, environment=os.environ | {"OMP_THREAD_LIMIT": "1"}).strip()
    except ServiceError as error:
        raise UserError(str(error)) from None

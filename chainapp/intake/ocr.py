"""The words in a scanned page, by Tesseract."""

import os
import shutil
from itertools import groupby
from typing import NamedTuple

import numpy as np

from chainapp.core.environment import option
from chainapp.errors import ServiceError, UserError
from chainapp.intake.programs import output_of

DPI = 250
# Tesseract's mean confidence, out of 100. Clean print scores over 90, and print of the wrong script or way up under 60.
_SURE = 80
_LEGIBLE = 65


class _Recognition(NamedTuple):
    confidence: float
    text: str


def can_read_scans() -> bool:
    return shutil.which("tesseract") is not None


def recognise(pixels: np.ndarray) -> str:
    """The text of a grey image, whichever way up it is. Raises UserError rather than give rubbish."""
    if not can_read_scans():
        raise UserError("Reading a scan or a picture needs Tesseract (tesseract-ocr). Install it, and then retry.")
    try:
        languages, readings = _languages(), []
        for quarter_turns in (0, 2, 1, 3):
            readings.append(_read(np.rot90(pixels, quarter_turns), languages))
            if readings[-1].confidence >= _SURE:
                break
    except ServiceError as error:
        raise UserError(str(error)) from None
    best = max(readings)
    if best.text and best.confidence < _LEGIBLE:
        raise UserError(
            f"Tesseract cannot make out the words with its language packs ({', '.join(languages)}). "
            "If the scan is in another language, install that pack, and then retry."
        )
    return best.text


def _languages() -> list[str]:
    if chosen := option("OCR_LANGUAGES", "").replace(",", " ").split():
        return chosen
    installed = output_of(["tesseract", "--list-langs"]).splitlines()[1:]
    return sorted(set(installed) - {"osd", "equ"}, key=lambda pack: (pack != "eng", pack))


def _read(pixels: np.ndarray, languages: list[str]) -> _Recognition:
    image = b"P5 %d %d 255\n" % pixels.shape[::-1] + pixels.tobytes()
    command = ["tesseract", "stdin", "stdout", "--dpi", str(DPI), "-l", "+".join(languages)]
    command += ["-c", "tessedit_create_tsv=1"]
    table = output_of(command, image, environment=os.environ | {"OMP_THREAD_LIMIT": "1"})
    # Its columns: level, page, block, paragraph, line, word, four for the box, confidence and text.
    rows = [row for line in table.split("\n")[1:] if len(row := line.split("\t")) == 12 and row[11].strip()]
    paragraphs = (
        "\n".join(" ".join(row[11] for row in line) for _, line in groupby(paragraph, key=lambda row: row[4]))
        for _, paragraph in groupby(rows, key=lambda row: row[2:4])
    )
    letters = sum(len(row[11]) for row in rows)
    confidence = sum(float(row[10]) * len(row[11]) for row in rows) / max(letters, 1)
    return _Recognition(confidence, "\n\n".join(paragraphs))

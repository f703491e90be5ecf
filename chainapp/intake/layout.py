"""Reading order on a page, from where its characters stand. A PDF may draw them in any order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low

from chainapp.intake.bidi import runs_from_right
from chainapp.intake.lines import TextBox

SENTENCE_END = re.compile(r"[.!?:。؟][\"”’')\]]*$")
_BAND_GAP = 3.5  # ems between baselines
_PARAGRAPH_GAP = 1.4  # times the usual step between baselines
_PROSE_LENGTH = 18  # characters in the median line of a column. A table's cells are shorter
_GUTTERS_TRIED = 4
_BULLET = re.compile(r"[-–•▪●*]\s|\d{1,2}[.)]\s")


def page_text(lines: Sequence[TextBox]) -> str:
    return "\n\n".join(map(_unwrapped, _paragraphs(_in_reading_order(lines))))


def _paragraphs(lines: list[TextBox]) -> Iterator[list[TextBox]]:
    steps = [(after.baseline - line.baseline) / (max(line.size, after.size) or 1) for line, after in pairwise(lines)]
    usual, start = median_low([step for step in steps if step > 0.5] or [0]), 0
    for index, step in enumerate(steps, 1):
        if step > _PARAGRAPH_GAP * usual > 0:
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _unwrapped(lines: list[TextBox]) -> str:
    """Join the lines of prose that ended only because the next word did not fit, and the cells of a table's row."""
    is_prose = any(SENTENCE_END.search(line.text) or line.text[0].islower() for line in lines)
    cells = {cell for pair in pairwise(lines) if pair[0].is_level_with(pair[1]) for cell in pair}
    pieces = [lines[0].text]
    for index, (line, after) in enumerate(pairwise(lines)):
        width = max(near.right - near.left for near in lines[max(index - 2, 0) : index + 3])
        next_word = (after.right - after.left) * (len(after.text.split()[0]) + 1) / len(after.text)
        is_full = line.right - line.left + next_word > 0.9 * width and abs(line.size - after.size) < 1
        is_wrapped = (
            is_prose and is_full and not (line.text.endswith("-") or _BULLET.match(after.text) or line in cells)
        )
        pieces += [" " if is_wrapped or line.is_level_with(after) else "\n", after.text]
    return "".join(pieces)


def _in_reading_order(lines: Sequence[TextBox]) -> list[TextBox]:
    """A recursive XY-cut at the gutters between columns of prose. A table keeps the order of drawing."""
    edges = Counter(round(line.left) - 1 for line in lines) + Counter(round(line.right) + 1 for line in lines)
    inner = [x for x, _ in edges.most_common(4 * _GUTTERS_TRIED) if all(_sides(lines, x))]
    for gutter in sorted(inner, key=lambda x: -min(map(len, _sides(lines, x))))[:_GUTTERS_TRIED]:
        bands = [(band, _columns(band, gutter)) for band in _bands(lines, gutter)]
        if any(columns for _, columns in bands):
            return [line for band, columns in bands for part in columns or [band] for line in _in_reading_order(part)]
    downwards = sorted(lines, key=lambda line: line.baseline)
    is_table = any(line.is_level_with(after) for line, after in pairwise(downwards))
    return list(lines) if is_table else downwards


def _sides(lines: Sequence[TextBox], gutter: float) -> tuple[list[TextBox], list[TextBox]]:
    return [line for line in lines if line.right <= gutter], [line for line in lines if line.left >= gutter]


def _bands(lines: Sequence[TextBox], gutter: float) -> list[list[TextBox]]:
    """Cut the page across, at the lines that cross the gutter and at wide gaps."""
    downwards = sorted(lines, key=lambda line: line.baseline)
    numbers = {downwards[0]: 0}
    for line, after in pairwise(downwards):
        is_gap = after.baseline - line.baseline > _BAND_GAP * min(line.size, after.size)
        changes = (line.left < gutter < line.right) != (after.left < gutter < after.right)
        numbers[after] = numbers[line] + (is_gap or (changes and not line.is_level_with(after)))
    bands = defaultdict(list)
    for line in lines:
        bands[numbers[line]].append(line)
    return [bands[number] for number in sorted(bands)]


def _columns(band: list[TextBox], gutter: float) -> list[list[TextBox]]:
    """The two sides of the gutter in reading order, if both are prose."""
    left, right = _sides(band, gutter)
    if len(left) + len(right) != len(band) or not (_is_prose(left) and _is_prose(right)):
        return []
    return [right, left] if runs_from_right("".join(line.text for line in band)) else [left, right]


def _is_prose(lines: list[TextBox]) -> bool:
    """Whether the lines are long and run on. In a table, each starts afresh and has no full stop."""
    if len(lines) < 2 or median_low(len(line.text) for line in lines) < _PROSE_LENGTH:
        return False
    texts = [line.text for line in lines]
    is_cased = any(character.islower() for character in "".join(texts[:5]))
    ends = sum(text.endswith(".") for text in texts)
    return not is_cased or any(text[0].islower() for text in texts) or 0 < ends < len(texts)

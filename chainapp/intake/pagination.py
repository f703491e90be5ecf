"""Joining pages into one text, without the running heads and page numbers that would cut its sentences."""

import re
from collections import Counter
from collections.abc import Sequence

from chainapp.intake.layout import SENTENCE_END
from chainapp.intake.lines import TextBox

_EDGE_ROWS = 3
_NUMBER = r"(?P<number>\d{1,4})(?: ?(?:/|of|de|sur) ?\d{1,4})?"
_ONLY_NUMBER = re.compile(rf"\W*(?:(?:page|p\.|página|pág\.) ?)?{_NUMBER}\W*", re.I)
_PAGE_NUMBER = re.compile(r"(?:(?<=page )|(?<=página )|(?<=p\. ))\d{1,4}|(?<= )\d{1,3}$|^\d{1,3}(?= ?[|·–—-])", re.I)


def without_running_heads(pages: Sequence[Sequence[TextBox]]) -> tuple[list[list[TextBox]], list[str]]:
    """Each page's own lines, and the running heads that were taken out. The first page keeps its header."""
    if len(pages) < 2:
        return [list(lines) for lines in pages], []
    edges = [(_edge(lines, 1), _edge(lines, -1)) for lines in pages]
    uses: Counter[tuple[str, int]] = Counter()
    for number, (top, bottom) in enumerate(edges):
        uses.update({_key(line, number) for row in top + bottom for line in row})
    bodies = []
    taken: dict[str, str] = {}
    for number, (lines, (top, bottom)) in enumerate(zip(pages, edges, strict=True)):
        header, footer = (_repeated(rows, number, uses) for rows in (top, bottom))
        running = [line for line in header if number or _ONLY_NUMBER.fullmatch(line.text)] + footer
        bodies.append([line for line in lines if line not in running])
        for line in header + footer:
            is_kept = line not in running or _ONLY_NUMBER.fullmatch(line.text)
            taken.setdefault(_key(line, number)[0], "" if is_kept else line.text)
    return bodies, list(filter(None, taken.values()))


def joined_pages(texts: Sequence[str]) -> str:
    pieces: list[str] = []
    for text in filter(None, texts):
        if pieces:
            last_line = pieces[-1].rpartition("\n")[2]
            runs_on = not SENTENCE_END.search(last_line) and (text[0].islower() or len(last_line.split()) > 5)
            pieces.append("\n\n" if not runs_on else "\n" if last_line.endswith("-") else " ")
        pieces.append(text)
    return "".join(pieces)


def _edge(lines: Sequence[TextBox], direction: int) -> list[list[TextBox]]:
    """The outermost rows at the top (1) or the bottom (-1), from the outside in."""
    rows: list[list[TextBox]] = []
    for line in sorted(lines, key=lambda line: direction * line.baseline):
        if rows and line.is_level_with(rows[-1][0]):
            rows[-1].append(line)
        elif len(rows) < _EDGE_ROWS:
            rows.append([line])
    return rows


def _key(line: TextBox, page: int) -> tuple[str, int]:
    """What a running head has in common on every page: its words, less a number that keeps step, and its height."""
    words = _PAGE_NUMBER.sub(lambda number: f"#{int(number[0]) - page}", line.text.lower())
    if only := _ONLY_NUMBER.fullmatch(line.text):
        words = f"#{int(only['number']) - page}"
    return words, round(line.baseline / 5)


def _repeated(rows: list[list[TextBox]], page: int, uses: Counter[tuple[str, int]]) -> list[TextBox]:
    found: list[TextBox] = []
    for row in rows:
        if not all(uses[_key(line, page)] > 1 or _is_own_number(line, page) for line in row):
            break
        found += row
    return found


def _is_own_number(line: TextBox, page: int) -> bool:
    return bool((only := _ONLY_NUMBER.fullmatch(line.text)) and int(only["number"]) == page + 1)

"""A document's text laid out for reading, with its evidence marked.

Every character of a paragraph reaches the page, so the browser can count a selection from the paragraph's start.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from chainapp.events import Span

# An HTML parser drops or merges these, which would shift every offset after them.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f]")
_WIDEST_WRAP = 100
_BLANK_LINE = r"(?:\r?\n|\r(?!\n))[ \t]*[\r\n]\s*"
# In wrapped text a line break is only a space, unless a blank line or an indent follows it.
_WRAPPED_BREAK = re.compile(rf"{_BLANK_LINE}|[\r\n][ \t]{{2,}}")
# Pages saved as one line often keep two spaces where a paragraph ended.
_LINE_BREAK = re.compile(r"[\r\n]\s*")
_SPACED_BREAK = re.compile(r"(?<=[.!?”\"])  +")


@dataclass(frozen=True)
class Highlight:
    field: str  # empty for the evidence of an event that is not the open one
    span: Span
    kind: str = ""  # of the field, which gives the colour


def is_shouted(text: str) -> bool:
    """Whether the text is all in capitals, which need other type to be readable."""
    return text[:2000].isupper()


def marked_up(text: str, highlights: Sequence[Highlight] = ()) -> SafeString:
    highlights = [
        highlight for highlight in highlights if text[highlight.span.start : highlight.span.end] == highlight.span.text
    ]
    plain = _CONTROLS.sub(" ", text)
    html = [
        f'<p dir="auto" data-start="{start}">{"".join(_pieces(plain, start, end, highlights))}</p>'
        for start, end in paragraphs(text)
    ]
    return mark_safe("".join(html))


def paragraphs(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for gap in _breaks(text).finditer(text) for edge in gap.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()]


def _breaks(text: str) -> re.Pattern[str]:
    lines = [line.rstrip() for line in text[:20_000].splitlines() if line.strip()]
    if len(lines) < 2:
        return _SPACED_BREAK
    width = max(map(len, lines))
    cut_short = sum(len(line) > 0.7 * width and line[-1].isalnum() for line in lines[:-1])
    return _WRAPPED_BREAK if 40 < width <= _WIDEST_WRAP and cut_short >= len(lines) / 4 else _LINE_BREAK


def _pieces(text: str, start: int, end: int, highlights: Sequence[Highlight]) -> Iterator[str]:
    inside = [highlight for highlight in highlights if highlight.span.start < end and start < highlight.span.end]
    cuts = {start, end} | {
        edge for highlight in inside for edge in (highlight.span.start, highlight.span.end) if start < edge < end
    }
    for left, right in pairwise(sorted(cuts)):
        covering = [highlight for highlight in inside if highlight.span.start <= left and right <= highlight.span.end]
        if fields := " ".join(dict.fromkeys(highlight.field for highlight in covering if highlight.field)):
            kind = next(highlight.kind for highlight in covering if highlight.field)
            yield format_html('<mark data-field="{}" data-colour="{}">{}</mark>', fields, kind, text[left:right])
        elif covering:
            yield format_html('<span class="elsewhere">{}</span>', text[left:right])
        else:
            yield escape(text[left:right])

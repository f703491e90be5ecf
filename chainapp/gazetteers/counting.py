"""Which of the figures that a story gives are its tolls."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from chainapp.events import Span
from chainapp.gazetteers.kinship import HARMLESS
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.stories import Story
from chainapp.text.tolls import Kind, TollMention, total

_FADING = 0.15  # how much less each sentence counts than the lead
_FAINT = 0.25  # the weight of a bare "a man died" several sentences down, which may be about something else
_ECHO = 0.2  # what a figure gains by being told again


class _Figure(NamedTuple):
    total: int
    mention: TollMention
    weight: float


def tolls_of(reading: Reading, story: Story) -> tuple[dict[int, Span], dict[int, Span]]:
    """The killed and the wounded, each with the likeliest first."""
    if story.type in HARMLESS:
        return {}, {}
    killed, wounded = (list(_figures(reading, story, kind)) for kind in ("killed", "wounded"))
    dead = next(iter(_ranked([figure for figure in killed if figure.weight > _FAINT])), 0)
    survivors = [figure for found in wounded if (figure := _survivors(reading, found, dead))]
    return _ranked(killed), _ranked(survivors)


def _figures(reading: Reading, story: Story, kind: Kind) -> Iterator[_Figure]:
    """One for each clause that has any."""
    lead = reading.text.sentence_of[story.told[0].tokens.start]
    for clause in story.clauses:
        mentions = [
            toll for toll in reading.tolls.within(clause.tokens) if toll.kind == kind and toll.count is not None
        ]
        if not mentions:
            continue
        groups = [list(group) for _, group in groupby(mentions, key=lambda toll: toll.cue)]
        count, best = max(((total(group) or 0, group[0]) for group in groups), key=lambda pair: _weight(*pair))
        remoteness = abs(reading.text.sentence_of[clause.tokens.start] - lead)
        place = 0.5 if reading.is_heading(clause.tokens) else 1 / (1 + _FADING * remoteness)
        yield _Figure(count, best, _weight(count, best)[0] * place)


def _weight(count: int, mention: TollMention) -> tuple[float, int]:
    """A running total outranks a stated figure, which outranks "four are in hospital" and a bare "a man"."""
    if mention.is_latest:
        return 10, count
    return 1 if mention.is_firm else 0.85 if count > 1 else 0.4, count


def _ranked(figures: list[_Figure]) -> dict[int, Span]:
    weights: dict[int, float] = {}
    spans: dict[int, Span] = {}
    for figure in sorted(figures, key=lambda figure: -figure.weight):
        is_echo = figure.total in spans
        weights[figure.total] = weights.get(figure.total, 0) + figure.weight * (_ECHO if is_echo else 1)
        spans.setdefault(figure.total, figure.mention.span)
    return dict(sorted(spans.items(), key=lambda pair: -weights[pair[0]]))


def _survivors(reading: Reading, figure: _Figure, dead: int) -> _Figure | None:
    """Of "five were shot, one fatally", four were wounded. Of "one was killed and five were shot", five were."""
    cue = figure.mention.cue
    before = range(reading.text.sentence_around(cue).start, cue)
    is_apart = any(toll.kind == "killed" for toll in reading.casualties(before)) or reading.has(
        "others", reading.around(reading.text.tokens_in(figure.mention.span), 1, 2)
    )
    if is_apart or not (figure.mention.includes_dead and dead):
        return figure
    return figure._replace(total=figure.total - dead) if figure.total > dead else None

"""Which of the figures that a story gives are its tolls."""

from itertools import groupby
from math import log1p
from typing import NamedTuple

from chainapp.events import Span
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.stories import Story
from chainapp.extraction.rules.type_compatibility import HARMLESS
from chainapp.nlp.tolls import TollMention, total

_FADING = 0.15  # how much less each sentence counts than the lead
_FAINT = 0.25  # the weight of a bare "a man died" several sentences down, which may be about something else
_REACH = 40  # tokens
_RUNNING_TOTAL = 10.0
_LARGER = 0.01  # in one sentence, the larger figure mostly includes the smaller
_ECHO = 0.2  # what a figure gains by being told again


class _Figure(NamedTuple):
    total: int
    mention: TollMention
    weight: float


def tolls_of(reading: RuleContext, story: Story) -> tuple[dict[int, Span], dict[int, Span]]:
    """The killed and the wounded, each with the likeliest first."""
    if story.type in HARMLESS:
        return {}, {}
    figures = _figures(reading, story)
    killed, wounded = ([one for one in figures if one.mention.kind == kind] for kind in ("killed", "wounded"))
    dead = next(iter(_ranked([figure for figure in killed if figure.weight > _FAINT])), 0)
    survivors = [figure for found in wounded if (figure := _survivors(reading, found, dead))]
    return _ranked(killed), _ranked(survivors)


def _figures(reading: RuleContext, story: Story) -> list[_Figure]:
    """One for each cue and kind, in reading order."""
    figures: list[_Figure] = []
    for clause in story.clauses:
        counted = (toll for toll in reading.tolls.within(clause.tokens) if toll.count is not None)
        for _, group in groupby(counted, key=lambda toll: (toll.cue, toll.kind)):
            mentions = list(group)
            count = total(mentions) or 0
            figure = _Figure(count, mentions[0], _weight(count, mentions[0]) * _prominence(reading, story, clause))
            if figures and _adds_to(reading, figure, figures[-1]):
                earlier = figures.pop()
                figure = _Figure(earlier.total + count, earlier.mention, max(earlier.weight, figure.weight))
            figures.append(figure)
    return figures


def _weight(count: int, mention: TollMention) -> float:
    """A running total outranks a stated figure, which outranks "four are in hospital" and a bare "a man"."""
    if mention.is_latest:
        return _RUNNING_TOTAL
    return (1 if mention.is_firm else 0.85 if count > 1 else 0.4) + _LARGER * log1p(count)


def _prominence(reading: RuleContext, story: Story, clause: Clause) -> float:
    if reading.is_heading(clause.tokens):
        return 0.5
    sentence_of = reading.text.sentence_of
    return 1 / (1 + _FADING * abs(sentence_of[clause.tokens.start] - sentence_of[story.told[0].tokens.start]))


def _adds_to(reading: RuleContext, figure: _Figure, earlier: _Figure) -> bool:
    """In "three died at once and two more died in hospital", the two cues tell of different people."""
    toll, last, text = figure.mention, earlier.mention, reading.text
    if toll.is_parallel and toll.kind == last.kind:  # "ten in Bangladesh and six in India"
        return True
    is_repeat = figure.total == earlier.total and toll.is_firm
    if toll.kind != last.kind or toll.is_latest or last.is_latest or is_repeat:
        return False
    is_close = text.sentence_of[toll.cue] - text.sentence_of[last.cue] <= (toll.kind == "killed")
    tokens = text.tokens_in(toll.span)
    is_further = reading.has("others", reading.around(tokens, 1, 1))
    is_further |= reading.has("also", range(min(tokens.stop, toll.cue - 1), toll.cue))
    return is_close and is_further and not reading.is_heading(range(last.cue, last.cue))


def _ranked(figures: list[_Figure]) -> dict[int, Span]:
    weights: dict[int, float] = {}
    spans: dict[int, Span] = {}
    for figure in sorted(figures, key=lambda figure: -figure.weight):
        is_echo = figure.total in spans
        weights[figure.total] = weights.get(figure.total, 0) + figure.weight * (_ECHO if is_echo else 1)
        spans.setdefault(figure.total, figure.mention.span)
    return dict(sorted(spans.items(), key=lambda pair: -weights[pair[0]]))


def _survivors(reading: RuleContext, figure: _Figure, dead: int) -> _Figure | None:
    """Of "five were shot, one fatally", four were wounded. Of "one was killed and five were shot", five were."""
    if not (dead and _includes_dead(reading, figure.mention)):
        return figure
    return figure._replace(total=figure.total - dead) if figure.total > dead else None


def _includes_dead(reading: RuleContext, toll: TollMention) -> bool:
    figure = reading.text.tokens_in(toll.span)
    sentence = reading.around(figure, _REACH, _REACH)
    deaths = [death.cue for death in reading.casualties(sentence) if death.kind == "killed"]
    if deaths and deaths[0] < toll.cue:
        return False
    if deaths and reading.has("among them", range(toll.cue, deaths[0])):  # "nine were hurt, two of whom died"
        return True
    return toll.includes_dead and not reading.has("others", reading.around(figure, 1, 2))

"""Which of the figures that a story gives are its tolls."""

from itertools import groupby
from math import log1p
from typing import NamedTuple

from chainapp.events import Span
from chainapp.extraction.rules.clauses import Clause
from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.stories import Story
from chainapp.extraction.rules.type_compatibility import HARMLESS
from chainapp.nlp.tolls import TollMention, total

_SENTENCE_DECAY = 0.15  # how much less each sentence counts than the lead
_FAINT = 0.25  # the weight of a bare "a man died" several sentences down, which may be about something else
_REACH = 40  # tokens
_RUNNING_TOTAL = 10.0
_LARGER = 0.01  # in one sentence, the larger figure mostly includes the smaller
_REPEAT_WEIGHT = 0.2  # what a figure gains by being told again


class _Figure(NamedTuple):
    total: int
    mention: TollMention
    weight: float


def tolls_of(context: RuleContext, story: Story) -> tuple[dict[int, Span], dict[int, Span]]:
    """The candidate counts of killed and of wounded, each with its span and the likeliest first."""
    if story.type in HARMLESS:
        return {}, {}
    figures = _figures(context, story)
    killed, wounded = ([one for one in figures if one.mention.kind == kind] for kind in ("killed", "wounded"))
    dead = next(iter(_ranked([figure for figure in killed if figure.weight > _FAINT])), 0)
    survivors = [figure for found in wounded if (figure := _survivors(context, found, dead))]
    return _ranked(killed), _ranked(survivors)


def _figures(context: RuleContext, story: Story) -> list[_Figure]:
    """The story's weighted counts, one for each cue word and kind of toll, in reading order."""
    figures: list[_Figure] = []
    for clause in story.clauses:
        counted = (toll for toll in context.tolls.within(clause.tokens) if toll.count is not None)
        for _, group in groupby(counted, key=lambda toll: (toll.cue, toll.kind)):
            mentions = list(group)
            count = total(mentions) or 0
            figure = _Figure(count, mentions[0], _weight(count, mentions[0]) * _prominence(context, story, clause))
            if figures and _adds_to(context, figure, figures[-1]):
                earlier = figures.pop()
                figure = _Figure(earlier.total + count, earlier.mention, max(earlier.weight, figure.weight))
            figures.append(figure)
    return figures


def _weight(count: int, mention: TollMention) -> float:
    """Weigh a count: a running total over a stated figure, over "four are in hospital", over a bare "a man"."""
    if mention.is_latest:
        return _RUNNING_TOTAL
    return (1 if mention.is_firm else 0.85 if count > 1 else 0.4) + _LARGER * log1p(count)


def _prominence(context: RuleContext, story: Story, clause: Clause) -> float:
    if context.is_heading(clause.tokens):
        return 0.5
    sentence_of = context.text.sentence_of
    return 1 / (
        1 + _SENTENCE_DECAY * abs(sentence_of[clause.tokens.start] - sentence_of[story.trigger_clauses[0].tokens.start])
    )


def _adds_to(context: RuleContext, figure: _Figure, earlier: _Figure) -> bool:
    """Whether a count is of other people than the one before: "three died at once and two more died in hospital"."""
    toll, last, text = figure.mention, earlier.mention, context.text
    if toll.is_parallel and toll.kind == last.kind:  # "ten in Bangladesh and six in India"
        return True
    is_repeat = figure.total == earlier.total and toll.is_firm
    if toll.kind != last.kind or toll.is_latest or last.is_latest or is_repeat:
        return False
    is_close = text.sentence_of[toll.cue] - text.sentence_of[last.cue] <= (toll.kind == "killed")
    tokens = text.tokens_in(toll.span)
    is_further = context.has("others", context.around(tokens, 1, 1))
    is_further |= context.has("also", range(min(tokens.stop, toll.cue - 1), toll.cue))
    return is_close and is_further and not context.is_heading(range(last.cue, last.cue))


def _ranked(figures: list[_Figure]) -> dict[int, Span]:
    weights: dict[int, float] = {}
    spans: dict[int, Span] = {}
    for figure in sorted(figures, key=lambda figure: -figure.weight):
        is_repeat = figure.total in spans
        weights[figure.total] = weights.get(figure.total, 0) + figure.weight * (_REPEAT_WEIGHT if is_repeat else 1)
        spans.setdefault(figure.total, figure.mention.span)
    return dict(sorted(spans.items(), key=lambda pair: -weights[pair[0]]))


def _survivors(context: RuleContext, figure: _Figure, dead: int) -> _Figure | None:
    """The wounded, less any dead among them: "five were shot, one fatally" gives four."""
    if not (dead and _includes_dead(context, figure.mention)):
        return figure
    return figure._replace(total=figure.total - dead) if figure.total > dead else None


def _includes_dead(context: RuleContext, toll: TollMention) -> bool:
    figure = context.text.tokens_in(toll.span)
    sentence = context.around(figure, _REACH, _REACH)
    deaths = [death.cue for death in context.casualties(sentence) if death.kind == "killed"]
    if deaths and deaths[0] < toll.cue:
        return False
    if deaths and context.has("among them", range(toll.cue, deaths[0])):  # "nine were hurt, two of whom died"
        return True
    return toll.includes_dead and not context.has("others", context.around(figure, 1, 2))

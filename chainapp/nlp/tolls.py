"""How many people a text says were killed or wounded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from chainapp.core.loading import loading
from chainapp.events import Span
from chainapp.nlp.numbers import number_at
from chainapp.nlp.periods import ORDINALS
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.quantities import Quantity
from chainapp.nlp.tokens import Text
from chainapp.nlp.toll_grammar import Counts, Grammar
from chainapp.nlp.word_lists import listed
from chainapp.nlp.wording import Wording

Kind = Literal["killed", "wounded"]
_LARGEST = 2_000_000_000


class _Form(NamedTuple):
    kinds: tuple[Kind, ...]
    grammar: Grammar


_LOOSE = frozenset({"shot", "in care", "unharmed"})  # cues whose counts need not be the whole toll

# By the word list that a cue is in.
_FORMS = {
    "shot": _Form(("wounded",), "transitive"),
    "killing": _Form(("killed",), "transitive"),
    "wounding": _Form(("wounded",), "transitive"),
    "dying": _Form(("killed",), "intransitive"),
    "dead": _Form(("killed",), "state"),
    "hurt": _Form(("wounded",), "state"),
    "in care": _Form(("wounded",), "state"),
    "deaths": _Form(("killed",), "noun"),
    "casualties": _Form(("killed", "wounded"), "noun"),
    "death toll": _Form(("killed",), "total"),
    "injury toll": _Form(("wounded",), "total"),
    "unharmed": _Form(("wounded",), "spared"),
}


@dataclass(frozen=True)
class TollMention:
    kind: Kind
    count: int | None  # None when the text is vague: "dozens were hurt"
    span: Span  # of the figure
    people: Span | None  # who they were
    cue: int  # the token that says what befell them
    is_firm: bool = True  # False for "a man" and for "four were shot", which a stated figure outranks
    is_latest: bool = False  # "the toll rose to 30"
    is_parallel: bool = False  # the second count of "killed four in Mosul and two in Basra", which is its own cue
    includes_dead: bool = False  # "four were shot" does not say how many of them lived


@lru_cache(maxsize=2)
def find_tolls(text: Text, language: str | None = None) -> list[TollMention]:
    """A text's tolls, in reading order. "Two soldiers and a child died" gives two mentions with one cue."""
    wording = Wording(text, language)
    by_sentence = groupby(_cues(wording.language).find(text), key=lambda cue: text.sentence_of[cue[0].start])
    found: list[TollMention] = []
    for number, cues in by_sentence:
        sentence = text.sentences[number]
        found += _with_suicide(wording, sentence, list(_in_sentence(wording, sentence, list(cues))))
    return _with_running_count(wording, found)


def total(mentions: Iterable[TollMention]) -> int | None:
    """The figure for one sentence and kind. Those of one cue add up, but two cues may tell of the same people."""
    counted = (mention for mention in mentions if mention.count is not None)
    sums = [sum(toll.count or 0 for toll in group) for _, group in groupby(counted, key=lambda toll: toll.cue)]
    return min(max(sums), _LARGEST) if sums else None


@cache
@loading()
def _cues(language: str) -> PhraseMatcher[str]:
    return PhraseMatcher((words, name) for name in _FORMS for words in listed(name, language))


def _in_sentence(wording: Wording, sentence: range, cues: Sequence[tuple[range, str]]) -> Iterator[TollMention]:
    counts = Counts(wording, sentence, {index for tokens, _ in cues for index in tokens})
    floor, previous = sentence.start, list[Quantity]()
    for cue, name in cues:
        grammar = counts.grammar_of(cue, _FORMS[name].grammar)
        group = counts.of(cue, grammar, floor)
        if grammar == "total" and name in {"killing", "dead"}:
            name = "death toll"
        if name == "shot" and group and wording.starts("dead", group[-1].tokens.stop):  # "shot four guards dead"
            name = "killing"
        is_alternative = cue.start == floor + 1 and wording.starts("or", floor)  # "killed or injured"
        # Only "no casualties" says how many of each kind there were.
        if is_alternative or name == "casualties" or counts.is_denied(cue):
            yield from _mentions(
                wording, [one for one in group or previous * is_alternative if one.count == 0], cue, name
            )
        else:
            yield from _mentions(wording, group, cue, name)
        floor, previous = max([cue.stop, *(quantity.tokens.stop for quantity in group)]), group
        for parallel in counts.parallels(floor) if group else ():
            yield from (
                replace(toll, is_parallel=True) for toll in _mentions(wording, [parallel], parallel.tokens, name)
            )


def _with_running_count(wording: Wording, tolls: list[TollMention]) -> list[TollMention]:
    """Read an opening ordinal as a total: "a third person has died" tells of three deaths."""
    if not tolls or (tolls[0].kind, tolls[0].count) != ("killed", 1):
        return tolls
    rank = ORDINALS.get(wording.text.word(wording.text.tokens_in(tolls[0].span).stop))
    return [replace(tolls[0], count=rank, is_firm=True), *tolls[1:]] if rank else tolls


def _with_suicide(wording: Wording, sentence: range, tolls: list[TollMention]) -> list[TollMention]:
    """Add the killer to the dead in "killed three before killing himself". "Four died" has him already."""
    deaths = [toll for toll in tolls if toll.kind == "killed" and toll.count]
    suicides = wording.found("suicide", sentence) if deaths else []
    if not suicides or wording.has("subset", sentence):
        return tolls
    largest = max(deaths, key=lambda toll: toll.count or 0)
    if largest.span.start < wording.text.starts[largest.cue] or wording.starts("deaths", largest.cue):
        return tolls
    killer = replace(largest, count=1, span=wording.text.span(suicides[0].start, suicides[0].stop), people=None)
    after = max(at for at, toll in enumerate(tolls) if toll.cue == largest.cue) + 1
    return [*tolls[:after], killer, *tolls[after:]]


def _mentions(wording: Wording, group: list[Quantity], cue: range, name: str) -> Iterator[TollMention]:
    text, form = wording.text, _FORMS[name]
    is_stated = len(group) > 1 or any(_is_stated(wording, quantity) for quantity in group)
    for quantity in group:
        figure = text.span(quantity.figure.start, quantity.figure.stop)
        people = text.span(quantity.noun.start, quantity.noun.stop) if quantity.noun else None
        tokens = range(min(cue.start, quantity.tokens.start), max(cue.stop, quantity.tokens.stop))
        is_cumulative = form.grammar == "total" and wording.has("cumulative", wording.around(tokens, 4, 4))
        is_doubtful = is_cumulative or _is_outdated(wording, tokens)
        is_firm = is_stated and name not in _LOOSE and not is_doubtful
        is_latest = form.grammar == "total" and not is_doubtful
        for kind in form.kinds:
            yield TollMention(
                kind, quantity.count, figure, people, cue.start, is_firm, is_latest, includes_dead=name == "shot"
            )


def _is_outdated(wording: Wording, tokens: range) -> bool:
    """Whether the figure is superseded or only claimed, as in "police had earlier put the toll at 53"."""
    lead = range(wording.around(tokens, 7, 0).start, tokens.start)
    cues = wording.found("doubtful figure", lead)
    return bool(cues) and not wording.has_any(range(cues[-1].stop, lead.stop), "clause", "responsibility")


def _is_stated(wording: Wording, quantity: Quantity) -> bool:
    """Whether it is a figure for all: not "a man", nor "none of the officers"."""
    if wording.language == "en" and wording.starts("of", quantity.figure.stop) and quantity.count in {0, 1}:
        return False
    return quantity.count == 0 or any(number_at(wording.text, index, wording.language) for index in quantity.figure)

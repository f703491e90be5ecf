"""Candidates for `names`: short phrases of the text."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from chainapp.events import Field
from chainapp.events.comparison import name_key
from chainapp.extraction.fields.candidates import Candidates, hashes
from chainapp.extraction.fields.cues import at_tokens, description_cues, name_cues, role_fits
from chainapp.extraction.fields.scopes import Scope
from chainapp.extraction.trained.features import Ints, paired
from chainapp.extraction.trained.word_features import CONTENT, JOINER, NUMBER
from chainapp.nlp.periods import MONTHS, WEEKDAYS
from chainapp.nlp.places.vocabulary import never_names

L2 = 1.0
LONGEST = 7  # tokens
_AND = frozenset({"and", "et", "y"})
_DAYS = frozenset({*MONTHS, *WEEKDAYS})


def candidates(scope: Scope, field: Field, taken: Iterable[str]) -> Candidates:
    """`taken` are the event's values in the `names` fields before this one."""
    shared, _, lasts, is_name, keys = _shared(scope)
    found = shared.copy()
    if not len(found):
        return found
    fits = role_fits(scope, field, *_with_conjuncts(scope))
    found.measure(2, **{f"name {key}": (is_name * column, weight) for key, (column, weight) in fits.items()})
    is_taken = np.isin(keys, hashes(map(name_key, taken)))
    heads = np.maximum(*(cues.strengths(scope) for cues in (name_cues(field), description_cues(field))))
    found.measure(
        1,
        **{key: (column, 0) for key, (column, _) in fits.items()},
        head_is_cue=(at_tokens(scope, heads, lasts), 1),
        taken=(is_taken, -3),
    )
    found.add_to_null(hashes(["bias", f"type {scope.event.type}"]), [3, 1])
    found.null_prior = 7
    return found


def proper_names(scope: Scope) -> list[range]:
    """The scope's own runs of capitalised words, other than places."""
    found, _, _, is_name, _ = _shared(scope)
    mentions = (found.mentions[at] for at in np.flatnonzero(is_name).tolist())
    return [one for one in mentions if one and scope.own_tokens[0] <= one.start <= scope.own_tokens[-1]]


@lru_cache(maxsize=1)
def _shared(scope: Scope) -> tuple[Candidates, Ints, Ints, Ints, Ints]:
    text, words = scope.text, scope.words
    firsts, lasts = _phrases(scope)
    mentions = list(map(range, firsts.tolist(), (lasts + 1).tolist()))
    wordings = [" ".join(text.raw[text.starts[one.start] : text.ends[one.stop - 1]].split()) for one in mentions]
    found = Candidates(wordings, mentions)
    if not mentions:
        return found, firsts, lasts, firsts, firsts
    scope.describe(found, firsts, lasts)
    inner = np.minimum(firsts[:, None] + np.arange(LONGEST), lasts[:, None])
    is_inner, length = firsts[:, None] + np.arange(LONGEST) <= lasts[:, None], lasts - firsts + 1
    is_capital, is_place = _capitals(scope), np.zeros(len(text.words), bool)
    for mention in scope.places:
        is_place[mention.tokens] = True
    is_glued = np.append(np.equal(text.starts[1:], text.ends[:-1]), False)  # to the next token
    is_part = is_capital[:-1] | ((words.kinds == JOINER) & (words.codes != hashes(["and"])))
    is_part |= (words.kinds == NUMBER) & np.roll(is_glued, 1)
    is_proper = is_capital[firsts] & is_part[inner].all(axis=1)
    is_cut = is_capital[firsts - 1] | is_capital[lasts + 1]
    is_split = (is_glued[lasts] & (words.kinds[(lasts + 1) % len(is_glued)] <= NUMBER)) | (
        is_glued[firsts - 1] & (words.kinds[firsts - 1] <= NUMBER)
    )
    is_name = is_proper & ~is_cut & ~is_split & ~is_place[inner].all(axis=1)
    _, same, repeats = np.unique(keys := hashes(map(name_key, wordings)), return_inverse=True, return_counts=True)
    names_so_far, sentences = np.cumsum(is_name), scope.doc.sentence_of[firsts]
    sentence_starts = np.searchsorted(sentences, sentences)
    found.measure(
        1.5,
        name=(is_name, 2),
        proper=(is_proper, 0),
        cut=(is_proper & is_cut, -1),
        split=(is_split, -3),
        place=(is_place[inner].all(axis=1), 0),
        capitals=((is_capital[inner] * is_inner).sum(axis=1) / length, 0),
        length=(np.log(length), -0.5),
        joined=((words.kinds[inner] == JOINER).any(axis=1), -0.5),
        repeats=(np.log(repeats[same]), -0.5),
        rarity=(words.rarity[inner].max(axis=1), 0),
        first_name=(is_name & (np.cumsum(is_name & (firsts >= scope.own_tokens[0])) == 1), 0),
        names_before=(is_name * np.log1p(names_so_far - np.append(0, names_so_far)[sentence_starts] - is_name), 0),
    )
    edges = [keys, words.stems[firsts], words.stems[lasts], words.endings[lasts], words.narrow[lasts]]
    edges += [words.broad[lasts], words.broad[firsts], length]
    for outer in (firsts - 1, (lasts + 1) % len(text.words)):
        edges += [words.broad[outer], paired(words.kinds[outer] * 2 + is_capital[outer], words.inflections[outer])]
    found.add(paired(np.column_stack(edges), 300 + np.arange(len(edges))), 0.8)
    found.add(paired(words.stems[inner], 320), is_inner * 0.7 / np.sqrt(length)[:, None])
    found.add(paired(scope.facts[:1], is_name.astype(np.uint32))[:, None], 0.5)
    found.add(paired(np.arange(scope.vectors.shape[1]), 321), scope.vectors[lasts - scope.tokens[0]] * 1.5)
    return found, firsts, lasts, is_name, keys


@lru_cache(maxsize=1)
def _with_conjuncts(scope: Scope) -> tuple[Ints, Ints]:
    """The ends of each phrase, or for a name, of the list that it is in: "Acme, Orbit and Pell" play one part."""
    _, firsts, lasts, is_name, _ = _shared(scope)
    firsts, lasts, run = firsts.copy(), lasts.copy(), list[int]()
    for row in np.flatnonzero(is_name).tolist():
        between = scope.text.words[lasts[run[-1]] + 1 : firsts[row]] if run else []
        run = [*run, row] if between and set(between) <= {",", *_AND} else [row]
        if run[1:] and between[-1] in _AND:
            firsts[run], lasts[run] = firsts[run[0]], lasts[row]
    return firsts, lasts


def _phrases(scope: Scope) -> tuple[Ints, Ints]:
    """The first and last tokens of the phrases that lie in one sentence and have no word of grammar."""
    tokens, kinds = scope.tokens, scope.words.kinds[scope.tokens]
    is_edge = (kinds == CONTENT) | (kinds == NUMBER)
    is_inside = is_edge | (kinds == JOINER) | [scope.text.words[at] in "&’_" for at in tokens]
    breaks = np.cumsum(~is_inside) + scope.doc.sentence_of[tokens]
    firsts = np.repeat(np.flatnonzero(is_edge), LONGEST)
    lasts = firsts + np.tile(np.arange(LONGEST), is_edge.sum())
    firsts, lasts = firsts[lasts < len(tokens)], lasts[lasts < len(tokens)]
    is_whole = is_edge[lasts] & (breaks[firsts] == breaks[lasts])
    return tokens[firsts[is_whole]], tokens[lasts[is_whole]]


def _capitals(scope: Scope) -> Ints:
    """Which tokens are written as names are, with one more False for beyond either end."""
    text, ordinary = scope.text, never_names(scope.doc.context.language)
    is_capital = np.zeros(len(text.words) + 1, bool)
    for at in scope.tokens[scope.words.kinds[scope.tokens] == CONTENT].tolist()[::-1]:
        goes_on = text.is_cased_at(at) and text.words[at] not in _DAYS and text.capitalised(at - 1)
        if (goes_on or text.words[at] not in ordinary) and (text.capitalised(at) or not text.cased):
            is_telling = text.is_cased_at(at) and (at != text.sentence_around(at).start or is_capital[at + 1])
            is_capital[at] = is_telling or scope.words.is_name[at]
    return is_capital

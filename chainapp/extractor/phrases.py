"""The phrases that could name a participant, and what a network needs to know of each to tell its role."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from chainapp.extractor.lexicon import CONTENT, GRAMMAR, JOINER, NUMBER
from chainapp.extractor.page import Page
from chainapp.extractor.rows import Floats, Ints, Rows, paired

LONGEST = 7  # tokens
_REACH = 5  # content words on each side


@dataclass(frozen=True)
class Phrases:
    """Phrase i is the tokens from `firsts[i]` to `lasts[i]`, both included."""

    firsts: Ints
    lasts: Ints

    @classmethod
    def of(cls, page: Page, sentences: Ints) -> Self:
        kinds = page.words.kinds
        is_edge = (kinds <= NUMBER) & np.isin(page.sentence_of, sentences)
        breaks = np.cumsum(kinds >= GRAMMAR) + page.sentence_of
        firsts = np.flatnonzero(is_edge).repeat(LONGEST)
        lasts = firsts + np.tile(np.arange(LONGEST), len(firsts) // LONGEST)
        firsts, lasts = firsts[lasts < len(kinds)], lasts[lasts < len(kinds)]
        whole = is_edge[lasts] & (breaks[firsts] == breaks[lasts])
        return cls(firsts[whole], lasts[whole])

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, chosen: Ints) -> "Phrases":
        return Phrases(self.firsts[chosen], self.lasts[chosen])


def phrase_rows(page: Page, phrases: Phrases) -> Rows:
    return Rows.of_table(_codes(page, phrases), _numbers(page, phrases))


def _around(page: Page, phrases: Phrases, reach: int) -> tuple[Ints, Ints]:
    """The tokens before and after each phrase, nearest first, with -1 beyond its sentence."""
    steps = np.arange(1, reach + 1)[:, None]
    return _inside(page, phrases, phrases.firsts - steps), _inside(page, phrases, phrases.lasts + steps)


def _content_around(page: Page, phrases: Phrases) -> tuple[Ints, Ints]:
    """The same, skipping all but content words."""
    content = np.pad(np.flatnonzero(page.words.kinds == CONTENT), _REACH, constant_values=-1)
    seen = np.append(0, np.cumsum(page.words.kinds == CONTENT)) + _REACH
    steps = np.arange(_REACH)[:, None]
    before, after = content[seen[phrases.firsts] - 1 - steps], content[seen[phrases.lasts + 1] + steps]
    return _inside(page, phrases, before), _inside(page, phrases, after)


def _inside(page: Page, phrases: Phrases, tokens: Ints) -> Ints:
    sentences = page.sentence_of[phrases.firsts]
    return np.where((page.bounds[sentences] <= tokens) & (tokens < page.bounds[sentences + 1]), tokens, -1)


def _padded(values: Floats | Ints) -> Floats:
    """So that token -1 is a blank."""
    return np.concatenate([values, np.zeros_like(values[:1])])


def _codes(page: Page, phrases: Phrases) -> Ints:
    words = page.words
    word, stem, ending, broad, narrow = map(
        _padded, (words.codes, words.stems, words.endings, words.broad, words.narrow)
    )
    # A function word stands for itself, and any other for its ending.
    grammar = _padded(np.where(words.kinds == CONTENT, words.shapes[:, 4:9] @ (1, 2, 3, 4, 5), words.codes))
    first, last = phrases.firsts, phrases.lasts
    length = last - first
    (left, left2, left3), (right, right2, right3) = _around(page, phrases, 3)
    before, after = _content_around(page, phrases)
    totals = np.append(0, np.cumsum(words.codes, dtype=np.int64))
    joiners = np.cumsum(words.kinds == JOINER)
    second, second_last = np.where(length > 0, first + 1, -1), np.where(length > 0, last - 1, -1)
    columns = [
        *(values[token] for values in (word, broad, narrow, ending) for token in (first, last, left, right)),
        *(word[token] for token in (second, second_last, left2, right2)),
        *(stem[token] for token in (last, *before[:3], *after[:3])),
        *(narrow[token] for token in (*before[:2], *after[:2])),
        totals[last + 1] - totals[first],
        paired(length, joiners[last] - joiners[first]),
        paired(word[left2], word[left]),
        paired(word[right], word[right2]),
        paired(word[left], word[first]),
        paired(word[last], word[right]),
        paired(stem[before[0]], grammar[left]),
        paired(stem[before[1]], grammar[left]),
        paired(stem[after[0]], grammar[right]),
        paired(grammar[left], grammar[right]),
        paired(paired(grammar[left3], grammar[left2]), grammar[left]),
        paired(paired(grammar[right3], grammar[right2]), grammar[right]),
        paired(paired(grammar[first], grammar[last]), length),
    ]
    return np.array(columns, np.uint32).T


def _numbers(page: Page, phrases: Phrases) -> Floats:
    meanings, shapes = _padded(page.words.meanings), _padded(page.words.shapes)
    first, last = phrases.firsts, phrases.lasts
    (left, left2), (right, right2) = _around(page, phrases, 2)
    before, after = _content_around(page, phrases)
    nearness = 0.6 * 0.75 ** np.arange(_REACH, dtype=np.float32)
    parts = [
        *(meanings[token] for token in (first, last, left, right)),
        *(np.tensordot(nearness, meanings[side], 1) for side in (before, after)),
        page.gists[page.sentence_of[first]] * 4,
        *(shapes[token] for token in (first, last, left, right, left2, right2)),
        (last - first)[:, None] == np.arange(4),
    ]
    return np.hstack(parts)

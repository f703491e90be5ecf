"""The documents that best match some words, for Ask and for grouping."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Max

from chainapp.models import Document
from chainapp.search.full_text import Sql, ids_of, scores_of
from chainapp.search.query import SearchTerm, loose_terms

COMMON = 2000  # a word in this many documents is too dear to rank by, and says little
MAX_WORDS = 40
MAX_RANKED = 4000  # documents, counted once for each word


class Ranker:
    """Ranks documents by a sum over words, and caches each word's scores. Make a new one for each job or question."""

    def __init__(self) -> None:
        self._frequency: dict[SearchTerm, int] = {}
        self._scores: dict[
            tuple[SearchTerm, int], np.ndarray
        ] = {}  # a term and an id -> later documents, and their scores

    def best(self, text: str, limit: int) -> list[int]:
        """The best documents with any word of `text`. A repeated word counts for more, and kidnap* is a prefix.

        The work is bounded however large the archive is: common words are left out where there are rarer ones,
        and otherwise only the newest documents are ranked.
        """
        terms = loose_terms(text)[:MAX_WORDS]
        frequency = self.frequencies(terms)
        rarest = sorted((term for term in frequency if 0 < frequency[term] < COMMON), key=frequency.__getitem__)
        totals = accumulate(frequency[term] for term in rarest)
        affordable = [term for term, total in zip(rarest, totals, strict=True) if total <= MAX_RANKED]
        ranked = affordable or [term for term in frequency if frequency[term]]
        if not ranked:
            return []
        after = 0 if affordable else self.newest - COMMON
        self._score([term for term in ranked if (term, after) not in self._scores], after)
        found = [self._scores[term, after] * (1, terms.count(term) * self._idf(term)) for term in ranked]
        ids, scores = np.concatenate(found).T
        documents, places = np.unique(ids, return_inverse=True)
        return documents[np.argsort(-np.bincount(places, scores), kind="stable")[:limit]].astype(int).tolist()

    def frequencies(self, terms: Sequence[SearchTerm]) -> dict[SearchTerm, int]:
        """The document frequency of each term, capped at COMMON."""
        new = [term for term in dict.fromkeys(terms) if term not in self._frequency]
        counts = _each(f"SELECT count(*) FROM ({{}} LIMIT {COMMON}) AS found", [ids_of([[term]]) for term in new])
        self._frequency |= zip(new, counts, strict=True)
        return {term: self._frequency[term] for term in terms}

    @cached_property
    def newest(self) -> int:
        """The id of the newest document, which stands for their number."""
        return Document.objects.aggregate(last=Max("pk", default=0))["last"]

    def _idf(self, term: SearchTerm) -> float:
        """The term's inverse document frequency, as far as the database's own score leaves it out."""
        return 1 if connection.vendor == "sqlite" else math.log((self.newest + 1) / (self._frequency[term] + 0.5))

    def _score(self, terms: Sequence[SearchTerm], after: int) -> None:
        # As one text for each term, which is several times quicker to fetch than rows. LIMIT has SQLite score first.
        join = "group_concat" if connection.vendor == "sqlite" else "string_agg"
        pairs = f"{join}(rowid || ' ' || CAST(score * 1e12 AS bigint), ' ')"
        newer = f"AND rowid > {after}" if after else ""
        query = f"SELECT {pairs} FROM ({{}} {newer} LIMIT {COMMON}) AS found"
        for term, text in zip(terms, _each(query, list(map(scores_of, terms))), strict=True):
            self._scores[term, after] = np.fromstring(text or "", np.int64, sep=" ").reshape(-1, 2)


def _each(around: str, queries: Sequence[Sql]) -> Sequence[Any]:
    """The one value that `around` makes of each query, in one round trip."""
    if not queries:
        return []
    columns = ", ".join(f"({around.format(sql)})" for sql, _ in queries)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {columns}", [value for _, values in queries for value in values])
        return cursor.fetchone()

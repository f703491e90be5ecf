"""Full-text search of documents, on SQLite's FTS5 or PostgreSQL's text search. Case and accents do not count."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from chainapp.finding.query import Term, loose_terms, parse
from chainapp.models import Document

COMMON = 2000  # a word in this many documents is too dear to rank by, and says little
FEW = 2000  # ids, which are quicker to list than to leave to the database
MOST_WORDS = 40
MOST_RANKED = 4000  # documents, counted once for each word

Groups = Sequence[Sequence[Term]]  # a term of every group has to be there
Sql = tuple[str, list[Any]]


class Hit(NamedTuple):
    document_id: int
    score: float  # higher is better, within one search


def documents_matching(typed: str) -> QuerySet[Document]:
    """The documents that a typed query finds, in no order."""
    wanted, unwanted = matching_ids(typed)
    found = Q(pk__in=few_ids(wanted) or wanted) if wanted else Q()
    return Document.objects.filter(found & ~Q(pk__in=unwanted) if unwanted else found)


def matching_ids(typed: str) -> tuple[RawSQL | None, RawSQL | None]:
    """Subqueries for the documents that a query keeps and those that it drops. None puts no condition."""
    query = parse(typed)
    if not query.wanted and query.unwanted:
        return None, RawSQL(*_select([query.unwanted]))
    return RawSQL(*_select(query.wanted, query.unwanted)), None


def best_documents(text: str, limit: int = 10) -> list[Hit]:
    """The documents with any of the words of `text`, best first. A repeated word counts for more; kidnap* is a prefix.

    The work is bounded however large the archive is: common words are left out where there are rarer ones,
    and otherwise only the newest documents are ranked.
    """
    terms = loose_terms(text)[:MOST_WORDS]
    frequency, newest = _frequencies(list(dict.fromkeys(terms)))
    terms = [term for term in terms if frequency[term]]
    if not terms:
        return []
    rarest = sorted((term for term in frequency if frequency[term] < COMMON), key=frequency.__getitem__)
    totals = accumulate(frequency[term] for term in rarest)
    affordable = {term for term, total in zip(rarest, totals, strict=True) if total <= MOST_RANKED}
    rare = [term for term in terms if term in affordable]
    terms, after = (rare, 0) if rare else (terms, newest - COMMON)
    if connection.vendor == "sqlite":
        scores, parameters = _bm25(terms, after)
    else:  # ts_rank knows nothing of how rare a word is
        rarity = {term: math.log((newest + 1) / (frequency[term] + 0.5)) for term in terms}
        scores, parameters = _ts_ranks({term: terms.count(term) * rarity[term] for term in terms}, after)
    with connection.cursor() as cursor:
        cursor.execute(f"{scores} ORDER BY 2 DESC, 1 LIMIT %s", [*parameters, limit])
        return [Hit(*row) for row in cursor.fetchall()]


def first_ids(ids: RawSQL, most: int) -> list[int]:
    """Some of the rows of a subquery, in no order."""
    with connection.cursor() as cursor:
        cursor.execute(f"{ids.sql} LIMIT %s", [*ids.params, most])
        return [pk for (pk,) in cursor.fetchall()]


def few_ids(ids: RawSQL) -> RawSQL | None:
    """A subquery's rows as a list, or None if they are many.

    Neither database can tell how many there are, and the quick plan for a few is the slow one for many.
    """
    found = first_ids(ids, FEW)
    return RawSQL(", ".join(map(str, found or [0])), []) if len(found) < FEW else None


def _frequencies(terms: Sequence[Term]) -> tuple[dict[Term, int], int]:
    """How many documents have each, up to COMMON, and the id of the newest document."""
    selects = [_select([[term]]) for term in terms]
    counts = "".join(f"(SELECT count(*) FROM ({select} LIMIT {COMMON}) AS found), " for select, _ in selects)
    with connection.cursor() as cursor:
        parameters = [value for _, values in selects for value in values]
        cursor.execute(f"SELECT {counts} (SELECT max(id) FROM {Document._meta.db_table})", parameters)
        *found, newest = cursor.fetchone()
    return dict(zip(terms, found, strict=True)), newest


def _bm25(terms: Sequence[Term], after: int) -> Sql:
    match, parameters = _match([terms])
    scores = f"SELECT rowid, -bm25(chainapp_textindex, 2, 1, 1) FROM chainapp_textindex WHERE {match} AND rowid > %s"
    return scores, [*parameters, after]


def _ts_ranks(weights: Mapping[Term, float], after: int) -> Sql:
    """A word at a time, because each call of ts_rank unpacks the document's words again, even to find nothing."""
    found = f"FROM chainapp_textindex WHERE words @@ {_TSQUERY} AND rowid > %s"
    ranks = " UNION ALL ".join([f"SELECT rowid, %s * ts_rank(words, {_TSQUERY}, 1) AS score {found}"] * len(weights))
    parameters = [value for term, weight in weights.items() for value in (weight, *2 * _parameters(term), after)]
    return f"SELECT rowid, sum(score) FROM ({ranks}) AS ranks GROUP BY rowid", parameters


def _select(wanted: Groups, unwanted: Sequence[Term] = ()) -> Sql:
    match, parameters = _match(wanted, unwanted) if wanted else ("0 = 1", [])
    return f"SELECT rowid FROM chainapp_textindex WHERE {match}", parameters


def _match(wanted: Groups, unwanted: Sequence[Term] = ()) -> Sql:
    return (_fts5 if connection.vendor == "sqlite" else _tsquery)(wanted, unwanted)


def _fts5(wanted: Groups, unwanted: Sequence[Term]) -> Sql:
    def any_of(terms: Sequence[Term]) -> str:
        return "({})".format(" OR ".join(f'"{term.words}"' + "*" * term.prefix for term in terms))

    expression = " AND ".join(map(any_of, wanted))
    return "chainapp_textindex MATCH %s", [f"({expression}) NOT {any_of(unwanted)}" if unwanted else expression]


_TSQUERY = "to_tsquery('chainapp', quote_literal(chainapp_fold(%s)) || %s::text)"


def _tsquery(wanted: Groups, unwanted: Sequence[Term]) -> Sql:
    def any_of(terms: Sequence[Term]) -> str:
        return "({})".format(" || ".join([_TSQUERY] * len(terms)))

    expression = " && ".join(map(any_of, wanted)) + (f" && (!! {any_of(unwanted)})" if unwanted else "")
    terms = [term for group in (*wanted, unwanted) for term in group]
    return f"words @@ ({expression})", [value for term in terms for value in _parameters(term)]


def _parameters(term: Term) -> tuple[str, str]:
    return term.words, ":*" * term.prefix

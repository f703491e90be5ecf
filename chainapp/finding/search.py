"""Full-text search of documents, on SQLite's FTS5 or PostgreSQL's text search. Case and accents do not count."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from chainapp.finding.query import Term, parse
from chainapp.models import Document

FEW = 2000  # ids, which are quicker to list than to leave to the database

Groups = Sequence[Sequence[Term]]  # a term of every group has to be there
Sql = tuple[str, list[Any]]


def documents_matching(typed: str) -> QuerySet[Document]:
    """The documents that a typed query finds, in no order."""
    wanted, unwanted = matching_ids(typed)
    found = Q(pk__in=few_ids(wanted) or wanted) if wanted else Q()
    return Document.objects.filter(found & ~Q(pk__in=unwanted) if unwanted else found)


def matching_ids(typed: str) -> tuple[RawSQL | None, RawSQL | None]:
    """Subqueries for the documents that a query keeps and those that it drops. None puts no condition."""
    query = parse(typed)
    if not query.wanted and query.unwanted:
        return None, RawSQL(*ids_of([query.unwanted]))
    return RawSQL(*ids_of(query.wanted, query.unwanted)), None


def few_ids(ids: RawSQL) -> RawSQL | None:
    """A subquery's rows as a list, or None if they are many.

    Neither database can tell how many there are, and the quick plan for a few is the slow one for many.
    """
    with connection.cursor() as cursor:
        cursor.execute(f"{ids.sql} LIMIT {FEW}", ids.params)
        found = [pk for (pk,) in cursor.fetchall()]
    return RawSQL(", ".join(map(str, found or [0])), []) if len(found) < FEW else None


def scores_of(term: Term) -> Sql:
    """A query for the `rowid` and `score` of each document with the term. Only SQLite's counts its rarity in."""
    match, parameters = _match([[term]])
    if connection.vendor == "sqlite":
        score = "-bm25(chainapp_textindex, 2, 1, 1)"
    else:
        score, parameters = f"ts_rank(words, {_TSQUERY}, 1)", 2 * parameters
    return f"SELECT rowid, {score} AS score FROM chainapp_textindex WHERE {match}", parameters


def ids_of(wanted: Groups, unwanted: Sequence[Term] = ()) -> Sql:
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

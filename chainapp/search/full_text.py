"""Full-text search of documents, on SQLite's FTS5 or PostgreSQL's text search. Case and accents do not count."""

from collections.abc import Sequence
from typing import Any

from django.db import connection

from chainapp.search.query import SearchTerm

Groups = Sequence[Sequence[SearchTerm]]  # a term of every group has to be there
Sql = tuple[str, list[Any]]


def scores_of(term: SearchTerm) -> Sql:
    """A query for the `rowid` and `score` of each document with the term. Only SQLite's score includes IDF."""
    match, parameters = _match([[term]])
    if connection.vendor == "sqlite":
        score = "-bm25(chainapp_textindex, 2, 1, 1)"
    else:
        score, parameters = f"ts_rank(words, {_TSQUERY}, 1)", 2 * parameters
    return f"SELECT rowid, {score} AS score FROM chainapp_textindex WHERE {match}", parameters


def ids_of(wanted: Groups, unwanted: Sequence[SearchTerm] = ()) -> Sql:
    """A query for the ids of the documents that match, in no order."""
    match, parameters = _match(wanted, unwanted) if wanted else ("0 = 1", [])
    return f"SELECT rowid FROM chainapp_textindex WHERE {match}", parameters


def _match(wanted: Groups, unwanted: Sequence[SearchTerm] = ()) -> Sql:
    return (_fts5 if connection.vendor == "sqlite" else _tsquery)(wanted, unwanted)


def _fts5(wanted: Groups, unwanted: Sequence[SearchTerm]) -> Sql:
    def any_of(terms: Sequence[SearchTerm]) -> str:
        return "({})".format(" OR ".join(f'"{term.words}"' + "*" * term.prefix for term in terms))

    expression = " AND ".join(map(any_of, wanted))
    return "chainapp_textindex MATCH %s", [f"({expression}) NOT {any_of(unwanted)}" if unwanted else expression]


_TSQUERY = "to_tsquery('chainapp', quote_literal(chainapp_fold(%s)) || %s::text)"


def _tsquery(wanted: Groups, unwanted: Sequence[SearchTerm]) -> Sql:
    def any_of(terms: Sequence[SearchTerm]) -> str:
        return "({})".format(" || ".join([_TSQUERY] * len(terms)))

    expression = " && ".join(map(any_of, wanted)) + (f" && (!! {any_of(unwanted)})" if unwanted else "")
    terms = [term for group in (*wanted, unwanted) for term in group]
    return f"words @@ ({expression})", [value for term in terms for value in _parameters(term)]


def _parameters(term: SearchTerm) -> tuple[str, str]:
    return term.words, ":*" * term.prefix

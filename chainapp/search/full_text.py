"""Full-text search of documents, on SQLite's FTS5 or PostgreSQL's text search. Case and accents do not count.

Each database has one index of stems, and one of words as they are spelled.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection

from chainapp.search.query import SearchTerm

Groups = Sequence[Sequence[SearchTerm]]  # a term of every group has to be there
Sql = tuple[str, list[Any]]

# By whether the terms are stemmed.
_FTS5_TABLES = {True: "chainapp_textindex", False: "chainapp_spellingindex"}
_VECTORS = {True: "words", False: "spellings"}
_TSQUERIES = {
    stemmed: f"to_tsquery('{configuration}', quote_literal(chainapp_fold(%s)) || %s::text)"
    for stemmed, configuration in {True: "chainapp", False: "simple"}.items()
}


def scores_of(term: SearchTerm) -> Sql:
    """A query for the `rowid` and `score` of each document with the term. Only SQLite's score includes IDF."""
    source, parameters = _matching([[term]])
    if connection.vendor == "sqlite":
        score = f"-bm25({_FTS5_TABLES[term.stemmed]}, 2, 1, 1)"
    else:
        score, parameters = f"ts_rank({_VECTORS[term.stemmed]}, {_TSQUERIES[term.stemmed]}, 1)", 2 * parameters
    return f"SELECT rowid, {score} AS score FROM {source}", parameters


def ids_of(wanted: Groups, unwanted: Sequence[SearchTerm] = ()) -> Sql:
    """A query for the ids of the documents that match, in no order."""
    if not wanted:
        return "SELECT rowid FROM chainapp_textindex WHERE 0 = 1", []
    if len({term.stemmed for group in (*wanted, unwanted) for term in group}) == 1:
        source, parameters = _matching(wanted, unwanted)
        return f"SELECT rowid FROM {source}", parameters
    every = _compound("INTERSECT", map(_with_any, wanted))
    return _compound("EXCEPT", [every, _with_any(unwanted)]) if unwanted else every


def _with_any(terms: Sequence[SearchTerm]) -> Sql:
    by_index = ([term for term in terms if term.stemmed == stemmed] for stemmed in (True, False))
    return _compound("UNION", [ids_of([some]) for some in by_index if some])


def _compound(operator: str, queries: Iterable[Sql]) -> Sql:
    selects, parameters = zip(*queries, strict=True)
    joined = f" {operator} ".join(selects)
    return f"SELECT rowid FROM ({joined}) AS found", [value for values in parameters for value in values]


def _matching(wanted: Groups, unwanted: Sequence[SearchTerm] = ()) -> Sql:
    """A table and a WHERE clause, for terms that are all of one index."""
    return (_fts5 if connection.vendor == "sqlite" else _tsquery)(wanted, unwanted, wanted[0][0].stemmed)


def _fts5(wanted: Groups, unwanted: Sequence[SearchTerm], stemmed: bool) -> Sql:
    def any_of(terms: Sequence[SearchTerm]) -> str:
        return "({})".format(" OR ".join(f'"{term.words}"' + "*" * term.prefix for term in terms))

    table, expression = _FTS5_TABLES[stemmed], " AND ".join(map(any_of, wanted))
    return f"{table} WHERE {table} MATCH %s", [f"({expression}) NOT {any_of(unwanted)}" if unwanted else expression]


def _tsquery(wanted: Groups, unwanted: Sequence[SearchTerm], stemmed: bool) -> Sql:
    def any_of(terms: Sequence[SearchTerm]) -> str:
        return "({})".format(" || ".join([_TSQUERIES[stemmed]] * len(terms)))

    expression = " && ".join(map(any_of, wanted)) + (f" && (!! {any_of(unwanted)})" if unwanted else "")
    terms = [term for group in (*wanted, unwanted) for term in group]
    parameters = [value for term in terms for value in (term.words, ":*" * term.prefix)]
    return f"chainapp_textindex WHERE {_VECTORS[stemmed]} @@ ({expression})", parameters

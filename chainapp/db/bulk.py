"""Writing many rows of plain text and numbers. For these the ORM takes several times as long as the database."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import connection
from django.db.models import Model


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    if connection.vendor == "sqlite":
        _for_each(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", list(rows))
        return
    with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as to:
        for row in rows:
            to.write_row(row)


def update_rows(model: type[Model], changes: Mapping[int, Mapping[str, object]]) -> None:
    """Update many rows at once. `changes` has each row's new values, by its id."""
    by_columns = defaultdict(list)
    for pk, values in changes.items():
        by_columns[tuple(values)].append([*values.values(), pk])
    for columns, rows in by_columns.items():
        assignments = ", ".join(f"{connection.ops.quote_name(column)} = %s" for column in columns)
        _for_each(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


def _for_each(statement: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(statement, rows)  # type: ignore[arg-type]

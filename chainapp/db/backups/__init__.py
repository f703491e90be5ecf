"""A desk as one file that either database can load.

The file is gzipped JSON Lines: a `Header`, then for each table a `TableHeader` followed by its rows as arrays.
"""

from django.db import connection, models
from msgspec import Struct

APP = "chainapp"
FORMAT = 1


class Header(Struct):
    chainapp_backup: int  # the format
    migration: str  # the schema that the rows fit, so that a later release can load them and then migrate


class TableHeader(Struct):
    model: str
    columns: list[str]
    rows: int
    last_id: int  # ever used. Traces name events that have been deleted, so their ids must not be used again


def rows_of(model: type[models.Model]) -> models.QuerySet:
    return models.QuerySet(model)


def last_id(model: type[models.Model]) -> int:
    if not model._meta.auto_field:
        return 0
    sqlite = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    postgresql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)"
    with connection.cursor() as cursor:
        cursor.execute(sqlite if connection.vendor == "sqlite" else postgresql, [model._meta.db_table])
        return cursor.fetchone()[0] or 0

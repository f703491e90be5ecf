"""A desk as one file that either database can load.

The file is gzipped JSON Lines: a `Header`, then for each table a `Table` followed by its rows as arrays.
"""

from django.db import models
from msgspec import Struct

APP = "chainapp"
FORMAT = 1


class Header(Struct):
    chainapp_backup: int  # the format
    migration: str  # the schema that the rows fit, so that a later release can load them and then migrate


class Table(Struct):
    model: str
    columns: list[str]
    rows: int
    last_id: int  # ever used. Traces name events that have been deleted, so their ids must not be used again


def rows_of(model: type[models.Model]) -> models.QuerySet:
    return models.QuerySet(model)

"""Writing a backup while the desk is in use."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
from django.apps import apps
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

from chainapp.backups import APP, FORMAT, Header, Table, rows_of
from chainapp.feedback.progress import Progress, quietly


def back_up(path: Path, progress: Progress = quietly) -> None:
    """An earlier file of this name stays until the new one is complete."""
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:  # readable by us alone
        try:
            with gzip.open(draft, "wb", compresslevel=3) as file, _one_moment():
                for line in _lines(progress):
                    file.write(msgspec.json.encode(line) + b"\n")
            draft.flush()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


@contextmanager
def _one_moment() -> Iterator[None]:
    """A snapshot that blocks nobody. Django's own transactions take SQLite's write lock."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _lines(progress: Progress) -> Iterator[object]:
    ((_, migration),) = MigrationLoader(None).graph.leaf_nodes(APP)
    yield Header(FORMAT, migration)
    for model in progress(list(apps.get_app_config(APP).get_models()), "Writing tables"):
        fields = model._meta.concrete_fields
        columns = [field.attname for field in fields]
        yield Table(model.__name__, columns, rows_of(model).count(), _last_id(model))
        holds_files = any(isinstance(field, models.BinaryField) for field in fields)
        yield from rows_of(model).order_by("pk").values_list(*columns).iterator(4 if holds_files else 200)


def _last_id(model: type[models.Model]) -> int:
    if not model._meta.auto_field:
        return 0
    sqlite = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    postgresql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)"
    with connection.cursor() as cursor:
        cursor.execute(sqlite if connection.vendor == "sqlite" else postgresql, [model._meta.db_table])
        return cursor.fetchone()[0] or 0

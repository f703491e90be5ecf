"""Writing a backup while the desk is in use."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec
from django.apps import apps
from django.db import connection, models
from django.db.migrations.loader import MigrationLoader

from chainapp.core.progress import Progress, quietly
from chainapp.db.backups import APP, FORMAT, Header, TableHeader, last_id, rows_of
from chainapp.errors import UserError


def back_up(path: Path, progress: Progress = quietly) -> None:
    """Write the desk to a file. An earlier file of this name stays until the new one is complete."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'desk.jsonl.gz'}.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:  # readable by us alone
        try:
            with gzip.open(draft, "wb", compresslevel=3) as file, _one_moment():
                for line in _lines(progress):
                    file.write(msgspec.json.encode(line) + b"\n")
            draft.flush()
            os.fsync(draft.fileno())  # or a power cut could leave neither the old file nor the new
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
        yield TableHeader(model.__name__, columns, rows_of(model).count(), last_id(model))
        holds_files = any(isinstance(field, models.BinaryField) for field in fields)
        yield from rows_of(model).order_by("pk").values_list(*columns).iterator(4 if holds_files else 200)

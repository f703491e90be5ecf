"""Loading a backup, of this release or an earlier one, in place of a desk."""

import gzip
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader

from chainapp.core.progress import Progress, quietly
from chainapp.db.backups import APP, FORMAT, Header, TableHeader, last_id, rows_of
from chainapp.errors import UserError

_BATCH_BYTES = 4_000_000


def restore(path: Path, progress: Progress = quietly, replace: bool = False) -> None:
    """Load a backup in one transaction. Whatever else uses the database waits, and then sees the restored desk."""
    try:
        # SQLite can migrate inside a transaction only if its checks were turned off before that began.
        with gzip.open(path) as lines, connection.constraint_checks_disabled(), transaction.atomic():
            apps = _empty_desk_for(msgspec.json.decode(lines.readline(), type=Header), replace)
            for _ in progress(_models(apps), "Loading tables"):
                table = msgspec.json.decode(lines.readline(), type=TableHeader)
                _load(apps.get_model(APP, table.model), table, lines)
            lines.read()  # gzip checks its checksum at the end
            connection.check_constraints()  # PostgreSQL alters no table that has checks pending
            call_command("migrate", verbosity=0, skip_checks=True)
    except (gzip.BadGzipFile, zlib.error, EOFError, msgspec.DecodeError) as error:
        raise UserError(f"{path} is not a Chainapp backup, or it is damaged: {error}") from error


def _empty_desk_for(header: Header, replace: bool) -> Apps:
    """Bring the database to the schema of the release that wrote the backup, and give that release's models."""
    loader, target = MigrationLoader(connection), (APP, header.migration)
    applied = [key for key in loader.applied_migrations if key[0] == APP]
    if header.chainapp_backup > FORMAT or target not in loader.graph.nodes:
        raise UserError("A later release of Chainapp wrote this backup. Upgrade, and restore it again.")
    if any(key not in loader.graph.nodes for key in applied):
        raise UserError("A later release of Chainapp has used this database. Restore into one that is still unused.")
    present = _models(loader.project_state(applied).apps)
    if not replace and any(rows_of(model).exists() for model in present if model.__name__ in ("Document", "User")):
        raise UserError("This desk has documents or users. Restore into an empty one, or pass --replace to lose them.")
    tables = [model._meta.db_table for model in present]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables, allow_cascade=True))
    call_command("migrate", *target, verbosity=0, skip_checks=True)
    apps = loader.project_state(target).apps
    rows_of(apps.get_model(APP, "EventType")).delete()  # the starting ones, which migrating adds
    return apps


def _models(apps: Apps) -> list[type[models.Model]]:
    return [model for model in apps.get_models() if model._meta.app_label == APP]


def _load(model: type[models.Model], table: TableHeader, lines: Iterator[bytes]) -> None:
    fields: list[Any] = [model._meta.get_field(column) for column in table.columns]
    batch, size = [], 0
    for line in islice(lines, table.rows):
        values = zip(fields, msgspec.json.decode(line), strict=True)
        batch.append(model(**{field.attname: field.to_python(value) for field, value in values}))
        if (size := size + len(line)) > _BATCH_BYTES:
            rows_of(model).bulk_create(batch)
            batch, size = [], 0
    rows_of(model).bulk_create(batch)
    if table.last_id:
        # Never back, or a worker that is still busy with a replaced document could take a new one for it.
        _continue_ids(model._meta.db_table, max(table.last_id, last_id(model)))


def _continue_ids(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])

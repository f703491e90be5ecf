"""The base of Chainapp's commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import InterfaceError, OperationalError, connection
from django.db.migrations.exceptions import MigrationSchemaMissing
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from chainapp.core.home import home
from chainapp.db.outages import is_disk_full, outage_message
from chainapp.errors import UserError
from chainapp.models import Job


class DeskCommand(BaseCommand):
    """A command that sets the desk up on first use, and upgrades it on the first use of a new release."""

    requires_system_checks = []  # they import every view, which a command has no use for
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.set_up()
            return super().execute(*args, **options)
        except (OperationalError, InterfaceError) as error:
            raise UserError(outage_message(error)) from error
        except MigrationSchemaMissing as error:
            cause = str(error.__context__).partition("\n")[0]
            raise UserError(f"The tables cannot be made: {cause}. Does the user own the database?") from error
        except OSError as error:
            if is_disk_full(error):
                raise UserError(outage_message(error)) from error
            raise

    def set_up(self) -> None:
        with _one_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
            if Job.objects.filter(kind="relearn").exists():
                from chainapp.feedback import novelty

                novelty.keep_up()  # it confines an upgraded desk's models at once, as no worker may be running


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Processes that start together, on one host or on several, must not all migrate."""
    if connection.vendor == "sqlite":
        with FileLock(home() / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('chainapp migrate'))")
        yield
        cursor.execute("SELECT pg_advisory_unlock(hashtext('chainapp migrate'))")

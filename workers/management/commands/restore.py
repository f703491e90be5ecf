from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chainapp.db.backups.restoring import restore
from workers.command import DeskCommand
from workers.progress import bar


class Command(DeskCommand):
    help = "Load a backup into SQLite or PostgreSQL. The desk can stay running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="what `chainapp backup` wrote")
        parser.add_argument("--replace", action="store_true", help="first delete all that the desk holds")

    def set_up(self) -> None:
        """The backup says which schema to start from."""

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        restore(file, bar, replace)
        self.stdout.write(f"Restored {file}.")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chainapp.backups.restoring import restore
from workers.command import DeskCommand
from workers.progress import bar


class Command(DeskCommand):
    help = "Load a backup into an empty desk, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="what `chainapp backup` wrote")

    def set_up(self) -> None:
        """The backup says which schema to start from."""

    def handle(self, *, file: Path, **_: Any) -> None:
        restore(file, bar)
        self.stdout.write(f"Restored {file}.")

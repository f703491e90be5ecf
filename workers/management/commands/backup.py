from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chainapp.db.backups.writing import back_up
from workers.command import DeskCommand
from workers.progress import bar


class Command(DeskCommand):
    help = "Write the whole desk to one file. The desk can stay in use."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="such as desk.jsonl.gz")

    def handle(self, *, file: Path, **_: Any) -> None:
        back_up(file, bar)
        self.stdout.write(f"Wrote {file}.")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chainapp.errors import UserError
from chainapp.sheets.register import import_register
from workers.command import DeskCommand
from workers.sheets import read_whole


class Command(DeskCommand):
    help = "Add the actors in a spreadsheet to the register."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE", help="CSV or XLSX, with the columns name and aliases")

    def handle(self, *, path: Path, **_: Any) -> None:
        receipt = import_register(path.name, read_whole(path))
        self.stdout.write(str(receipt))
        for problem in receipt.problems:
            self.stderr.write(str(problem))
        if receipt.problems:
            raise UserError(f"{len(receipt.problems):,} of the names could not be added.")

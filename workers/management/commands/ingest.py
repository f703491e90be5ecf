from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from chainapp.documents.storing import store
from chainapp.intake.rows import ChosenColumns
from workers.command import DeskCommand
from workers.inputs import Inputs, add_column_arguments


class Command(DeskCommand):
    help = "Store documents and queue them for the workers of `chainapp serve`. Labels are ignored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="+", metavar="FILE|FOLDER|URL")
        add_column_arguments(parser)

    def handle(self, *, sources: list[str], text_column: str, date_column: str, **_: Any) -> None:
        inputs = Inputs(sources, "Storing", columns=ChosenColumns(text_column, date_column))
        were_new: Counter[bool] = Counter()
        for source, batch in inputs.batches(64):  # few, so that workers start soon and edits hardly wait
            name = source if "://" in source else Path(source).absolute().name
            were_new.update(is_new for _, is_new in store(batch, name))
        self.stdout.write(f"Queued {were_new[True]:,} new; {were_new[False]:,} already on the desk.")
        inputs.finish()

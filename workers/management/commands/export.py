import sys
from argparse import ArgumentParser
from typing import Any

from chainapp.errors import UserError
from chainapp.search.exports.formats import FORMATS
from chainapp.search.field_filters import MEANING, PREFIX
from chainapp.search.filters import MEANINGS, EventFilter
from workers.command import DeskCommand


class Command(DeskCommand):
    help = "Write events to standard output. Without a filter, all but the rejected ones."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="jsonl", help="(default: jsonl)")
        for name, meaning in MEANINGS.items():
            parser.add_argument("--search" if name == "q" else f"--{name}", dest=name, action="append", help=meaning)
        parser.add_argument("--field", action="append", default=[], metavar="NAME=VALUE", help=MEANING)

    def handle(self, *, format: str, field: list[str], **options: Any) -> None:
        if format == "xlsx" and sys.stdout.isatty():
            raise UserError("A workbook is not text. Send it to a file: chainapp export --format xlsx > events.xlsx")
        for name, _, value in (given.partition("=") for given in field):
            if not value.strip():
                raise UserError("Give --field a name and a value, as in --field cases=100..500 or 'cases=>=100'.")
            options.setdefault(PREFIX + name.strip(), []).append(value)
        sys.stdout.buffer.writelines(FORMATS[format].write(EventFilter.from_params(options)))
        sys.stdout.buffer.flush()

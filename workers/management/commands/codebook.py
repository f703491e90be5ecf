from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from chainapp.errors import UserError
from chainapp.events import Codebook
from chainapp.events.codebook_file import LARGEST_FILE, to_toml
from chainapp.events.shipped_codebooks import SHIPPED, shipped_codebook
from chainapp.registry.codebook import stored_codebook
from chainapp.review.codebook import adopt, differences, read_codebook
from chainapp.review.renaming import rewrite_events
from workers.command import DeskCommand


class Command(DeskCommand):
    help = "Print the desk's codebook, or make another one its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", nargs="?", metavar="FILE|NAME", help=f"TOML, or one of: {', '.join(SHIPPED)}")

    def handle(self, *, source: str | None, **_: Any) -> None:
        before = stored_codebook()
        if source is None:
            self.stdout.write(to_toml(before))
            return
        after = adopt(_codebook(source))
        rewrite_events()  # now, since no worker may be running
        self.stdout.write("\n".join(differences(before, after)))


def _codebook(source: str) -> Codebook:
    path = Path(source)
    if source.lower() in SHIPPED and not path.is_file():
        return shipped_codebook(source.lower())
    try:
        with path.open("rb") as file:
            return read_codebook(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise UserError(f"{source}: {error.strerror}. The shipped codebooks are: {', '.join(SHIPPED)}.") from None

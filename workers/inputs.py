"""What the commands that read documents share."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from tqdm import tqdm

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.batching import batches
from chainapp.intake.reading import expected_count, read_sources
from chainapp.intake.rows import ANY_COLUMNS, ChosenColumns, Unreadable


def add_column_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--text-column", default="", metavar="HEADING", help="in a file of rows, where the text is")
    parser.add_argument("--date-column", default="", metavar="HEADING", help="and where its date of publication is")


class Inputs:
    """The documents in files, folders and URLs, with a progress bar. What is unreadable is named; the rest go on."""

    def __init__(
        self, sources: Sequence[str], doing: str, labelled: bool = False, columns: ChosenColumns = ANY_COLUMNS
    ) -> None:
        self.sources, self.doing, self.labelled, self.columns = sources, doing, labelled, columns
        self.failures = 0

    def __iter__(self) -> Iterator[Submission]:
        for _, batch in self.batches(1):
            yield from batch

    def batches(self, size: int) -> Iterator[tuple[str, list[Submission]]]:
        """Each with the source that all of it came from."""
        pause = 0.1 if sys.stderr.isatty() else 5  # a log needs fewer lines than a person
        with tqdm(desc=self.doing, total=expected_count(self.sources), unit=" documents", mininterval=pause) as bar:
            for source in self.sources:
                for batch in batches(self._readable(source), size):
                    yield source, batch
                    bar.update(len(batch))
            bar.total = bar.n

    def report(self, problem: Unreadable) -> None:
        self.failures += 1
        tqdm.write(str(problem), file=sys.stderr)

    def finish(self) -> None:
        """Call this last, so that the exit status says whether everything was read."""
        if self.failures:
            raise UserError(f"{self.failures:,} of the files or rows could not be read.")

    def _readable(self, source: str) -> Iterator[Submission]:
        for reading in read_sources([source], self.labelled, self.columns):
            if isinstance(reading, Unreadable):
                self.report(reading)
            else:
                yield reading

"""What the commands that read documents share."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from tqdm import tqdm

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.reading import read_sources
from chainapp.intake.rows import Unreadable


class Inputs:
    """The documents in files, folders and URLs, with a progress bar. What cannot be read is named, and the rest go on."""

    def __init__(self, sources: Sequence[str], doing: str, labelled: bool = False) -> None:
        self.sources, self.doing, self.labelled = sources, doing, labelled
        self.failures = 0

    def __iter__(self) -> Iterator[Submission]:
        for _, batch in self.batches(1):
            yield from batch

    def batches(self, size: int) -> Iterator[tuple[str, list[Submission]]]:
        """Each with the source that all of it came from."""
        with tqdm(desc=self.doing, unit=" documents", mininterval=0.1 if sys.stderr.isatty() else 5) as bar:
            for source in self.sources:
                submissions = self._readable(source)
                while batch := list(islice(submissions, size)):
                    yield source, batch
                    bar.update(len(batch))

    def report(self, problem: Unreadable) -> None:
        self.failures += 1
        tqdm.write(str(problem), file=sys.stderr)

    def finish(self) -> None:
        """Call this last, so that the exit status says whether everything was read."""
        if self.failures:
            raise UserError(f"{self.failures:,} of the files or rows could not be read.")

    def _readable(self, source: str) -> Iterator[Submission]:
        for reading in read_sources([source], self.labelled):
            if isinstance(reading, Unreadable):
                self.report(reading)
            else:
                yield reading

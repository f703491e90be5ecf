"""From files to submissions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.rows import Reading, Unreadable, read_json_lines


def read_sources(sources: Iterable[str | Path], labelled: bool = False) -> Iterator[Reading]:
    """Every document in these files. Labels are read only if `labelled`."""
    for path in map(Path, sources):
        try:
            data = path.read_bytes()
            if path.suffix == ".jsonl":
                yield from read_json_lines(path.name, data, labelled)
            else:
                yield Submission(path.name, data)
        except (OSError, UserError) as error:
            yield Unreadable(str(path), str(error))

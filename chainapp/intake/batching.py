"""Taking documents a few at a time."""

from collections.abc import Iterable, Iterator

from chainapp.events import Submission
from chainapp.intake.limits import MEGABYTE

_BATCH_BYTES = 10 * MEGABYTE


def batches(submissions: Iterable[Submission], size: int = 200) -> Iterator[list[Submission]]:
    """Group submissions into batches. Large documents end one early, so that a folder need not fit in memory.

    No batch holds two versions of one feed item, since each has to be compared with the one stored before it.
    """
    batch: list[Submission] = []
    weight = 0
    for submission in submissions:
        if submission.story and any(submission.story == other.story for other in batch):
            yield batch
            batch, weight = [], 0
        batch.append(submission)
        weight += len(submission.content)
        if len(batch) >= size or weight >= _BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch

"""Keeping data that loads on first use out of the cost of the document that happened to need it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_seconds = 0.0


@contextmanager
def loading() -> Iterator[None]:
    """Count the CPU time of a block, or of a decorated function, as loading. Loads may nest."""
    global _seconds
    before, start = _seconds, time.process_time()
    try:
        yield
    finally:
        _seconds = before + time.process_time() - start


def seconds_loading() -> float:
    """The CPU time that this process has spent inside `loading` blocks."""
    return _seconds

"""Progress bars on standard error."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def bar(items: Sequence[T], doing: str) -> Iterable[T]:
    return tqdm(items, desc=doing, unit="", mininterval=0.1 if sys.stderr.isatty() else 5, disable=not items)

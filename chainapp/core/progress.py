"""How long work reports its progress: it takes its items through a function that may draw a bar."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    def __call__(self, items: Sequence[T], doing: str, /) -> Iterable[T]: ...


def quietly(items: Sequence[T], doing: str) -> Iterable[T]:
    return items

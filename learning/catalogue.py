"""Learners and rewards by name. Another package adds its own with an entry point."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from learning.experience import Learner, Reward

T = TypeVar("T")


class UnknownNameError(KeyError):
    def __str__(self) -> str:
        return self.args[0]  # KeyError would put it in quotes


class Catalogue(Mapping[str, T]):
    """Things of one kind, each imported when it is first asked for."""

    def __init__(self, what: str, group: str, built_in: Mapping[str, str]) -> None:
        self.what, self.group = what, group
        self._built_in = {name: EntryPoint(name, target, group) for name, target in built_in.items()}

    @cached_property
    def _entries(self) -> dict[str, EntryPoint]:
        return {entry.name: entry for entry in entry_points(group=self.group)} | self._built_in

    def __getitem__(self, name: str) -> T:
        # Looking through the installed packages is slow, and a built-in name does not need it.
        if entry := self._built_in.get(name) or self._entries.get(name):
            return entry.load()
        raise UnknownNameError(f"There is no {self.what} named {name!r}. Choose from {', '.join(self)}.")

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._entries))

    def __len__(self) -> int:
        return len(self._entries)


LEARNERS: Catalogue[Callable[..., Learner]] = Catalogue(
    "learner",
    "chainapp.learners",
    {
        "ql": "learning.q_learning:QLearning",
        "dom": "learning.ssb_q_learning:dom",
        "mag": "learning.ssb_q_learning:mag",
    },
)

REWARDS: Catalogue[Reward] = Catalogue(
    "reward",
    "chainapp.rewards",
    {
        "paper": "learning.paper_feedback:quality_per_second",
    },
)

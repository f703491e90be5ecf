"""A learned policy: for each state and group, a small decision tree over a document's descriptors."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct, field


class Split(Struct, frozen=True):
    descriptor: str = field(name="trait")  # its name in stored policies
    threshold: float
    below: "Rule"
    above: "Rule"  # or equal


class Rule(Struct, frozen=True, omit_defaults=True):
    values: dict[str, float]  # each action's expected reward
    visits: int
    split: Split | None = None

    def leaf(self, descriptor: Callable[[str], float]) -> tuple["Rule", tuple[str, ...]]:
        """The leaf that applies to a document, and the conditions that lead to it."""
        if not (split := self.split):
            return self, ()
        is_below = descriptor(split.descriptor) < split.threshold
        rule, conditions = (split.below if is_below else split.above).leaf(descriptor)
        return rule, (_condition(split, is_below), *conditions)

    def leaves(self) -> Iterator[tuple["Rule", tuple[str, ...]]]:
        if not (split := self.split):
            yield self, ()
            return
        for is_below, side in ((True, split.below), (False, split.above)):
            for rule, conditions in side.leaves():
                yield rule, (_condition(split, is_below), *conditions)

    def best(self, offered: Sequence[str], advised: str) -> str:
        """The offered action with the highest value, or the advised one if that has no value yet."""
        if advised not in self.values:
            return advised
        return max((action for action in (advised, *offered) if action in self.values), key=self.values.__getitem__)


Rules = dict[str, dict[str, Rule]]  # by state, then by group


def _condition(split: Split, is_below: bool) -> str:
    return f"{split.descriptor} {'<' if is_below else '≥'} {split.threshold:g}"

"""A mapping that a frozen value can hold."""

from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

import msgspec

V = TypeVar("V")


class FrozenMap(dict[str, V]):
    """An immutable, hashable dict. Being a dict, it needs no hook to be serialised."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("A FrozenMap cannot be changed.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


EMPTY: Mapping[str, Any] = FrozenMap()


def freeze(struct: msgspec.Struct, *names: str) -> None:
    """Replace these mappings of a struct with frozen ones. All empty ones become `EMPTY`, which JSON omits."""
    for name in names:
        if (mapping := getattr(struct, name)) is not EMPTY and not (mapping and isinstance(mapping, FrozenMap)):
            items = {key: tuple(value) if isinstance(value, list) else value for key, value in mapping.items()}
            msgspec.structs.force_setattr(struct, name, FrozenMap(items) if items else EMPTY)

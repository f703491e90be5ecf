"""Settings from CHAINAPP_* environment variables."""

import os
from typing import TypeVar

import msgspec

from chainapp.errors import UserError

T = TypeVar("T", str, int, float, bool)
_EXPECTED = {int: "a whole number", float: "a number", bool: "true or false"}


def option(name: str, default: T) -> T:
    """The value of CHAINAPP_<name>, of the same type as its default."""
    value = os.environ.get(f"CHAINAPP_{name}", "").strip()
    try:
        return msgspec.convert(value, type(default), strict=False) if value else default
    except msgspec.ValidationError:
        raise UserError(f"CHAINAPP_{name} must be {_EXPECTED[type(default)]}, not {value!r}.") from None

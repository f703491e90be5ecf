"""Settings from CHAINAPP_* environment variables."""

import logging
import os
from typing import TypeVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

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


def positive(name: str, default: int) -> int:
    if (count := option(name, default)) < 1:
        raise UserError(f"CHAINAPP_{name} must be at least 1.")
    return count


def log_level() -> str:
    level = option("LOG_LEVEL", "WARNING")
    if level.upper() not in logging.getLevelNamesMapping():
        raise UserError(f"CHAINAPP_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}.")
    return level.upper()


def time_zone() -> str:
    name = option("TIME_ZONE", "UTC")
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise UserError(f"CHAINAPP_TIME_ZONE must be a name such as Europe/Paris, not {name!r}.") from None


def public_url() -> str:
    """The desk's public URL, in the form that a browser gives in the Origin header."""
    url = _url("PUBLIC_URL", ("http", "https"), "https://events.example.org").rstrip("/").lower()
    if urlsplit(url).path:
        raise UserError("CHAINAPP_PUBLIC_URL cannot have a path: Chainapp has to be at the root of its host name.")
    return url


def database_url() -> str:
    return _url("DATABASE_URL", ("postgres", "postgresql"), "postgresql://user:password@host:5432/database")


def broker_url() -> str:
    return _url("BROKER_URL", ("redis", "rediss", "redis+socket"), "redis://:password@host:6379/0")


def _url(name: str, schemes: tuple[str, ...], example: str) -> str:
    """Read and check a URL setting. The messages leave the value out, since it can hold a password."""
    url = option(name, "")
    try:
        parts = urlsplit(url)
        _ = parts.port  # a / ? or # in a password ends the host early, and the password is then read as its port
    except ValueError:
        raise UserError(f"CHAINAPP_{name} must look like {example}, with any password percent-encoded.") from None
    if url and (parts.scheme not in schemes or "://" not in url):
        raise UserError(f"CHAINAPP_{name} must look like {example}.")
    return url

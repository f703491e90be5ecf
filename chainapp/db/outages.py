"""Telling a fault of the machine from a fault in the work that met it."""

import errno

from django.db import InterfaceError, OperationalError

# Connection, deadlock, resources, lock, shutdown, input and output. An error without a code never reached the server.
_POSTGRESQL = ("08", "40", "53", "55", "57", "58")
_SQLITE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return isinstance(error, OperationalError) and _code(error) in ("53100", "SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")


def is_outage(error: BaseException) -> bool:
    """Whether the same work can be expected to succeed once the database or the disk is back."""
    if isinstance(error, OperationalError):
        return not _code(error) or _code(error).startswith(_POSTGRESQL + _SQLITE)
    return isinstance(error, InterfaceError) or is_disk_full(error)


def outage_message(error: BaseException) -> str:
    if is_disk_full(error):
        return "The disk is full. What was stored before is safe. Make room, and the desk can go on."
    return f"The database cannot be used: {' '.join(str(error).split())}"


def _code(error: OperationalError) -> str:
    return getattr(error.__cause__, "sqlstate", None) or getattr(error.__cause__, "sqlite_errorname", "")

"""What analysts do to events.

Each action takes the user first and an optional `key`. A second call with the same key changes nothing and returns
the first call's trace. An action on an event takes the revision that the user saw, and raises ConflictError if the
event has changed since.
"""

from chainapp.review.actions import (
    accept,
    add,
    comment,
    edit,
    ignore,
    join,
    nothing_here,
    open_source,
    reject,
    split,
)
from chainapp.review.bulk import accept_all, reject_all
from chainapp.review.readings import prefer
from chainapp.review.tracing import ConflictError, Seen
from chainapp.review.undoing import undo, undo_latest

__all__ = [
    "ConflictError",
    "Seen",
    "accept",
    "accept_all",
    "add",
    "comment",
    "edit",
    "ignore",
    "join",
    "nothing_here",
    "open_source",
    "prefer",
    "reject",
    "reject_all",
    "split",
    "undo",
    "undo_latest",
]

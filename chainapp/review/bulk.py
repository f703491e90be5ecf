"""Accepting or rejecting many events at once."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from uuid import UUID, uuid4, uuid5

from django.db import transaction

from chainapp.errors import UserError
from chainapp.models import EventRecord, Trace, User
from chainapp.review.tracing import ConflictError, Draft, Seen, Status, perform

MAX_BULK = 500
_Decision = Callable[[Draft, EventRecord], None]


def accept_all(user: User, seen: Collection[Seen], key: UUID | None = None) -> list[Trace]:
    """Accept the events, with one trace for each document. If any event has changed, none is accepted."""
    return _in_bulk(user, seen, Trace.Action.BULK_ACCEPT, Draft.accept, key or uuid4())


def reject_all(user: User, seen: Collection[Seen], key: UUID | None = None) -> list[Trace]:
    return _in_bulk(user, seen, Trace.Action.BULK_REJECT, partial(Draft.mark, status=Status.REJECTED), key or uuid4())


@transaction.atomic
def _in_bulk(user: User, seen: Collection[Seen], action: Trace.Action, decide: _Decision, key: UUID) -> list[Trace]:
    if not 0 < len(seen) <= MAX_BULK:
        raise UserError(f"Choose from 1 to {MAX_BULK} events.")
    documents = dict(EventRecord.objects.filter(pk__in=[one.event for one in seen]).values_list("pk", "document"))
    by_document = defaultdict(list)
    for one in seen:
        if one.event not in documents:
            raise ConflictError("One of those events no longer exists. Nothing was changed.")
        by_document[documents[one.event]].append(one)

    def change(draft: Draft) -> None:
        for one in by_document[draft.document.pk]:
            decide(draft, draft.get(one))

    # Documents are always locked in the same order, so that two people cannot wait for each other.
    return [perform(user, pk, action, change, uuid5(key, str(pk)), batch=str(key)) for pk in sorted(by_document)]

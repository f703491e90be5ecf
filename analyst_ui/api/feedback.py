"""Reviewing through the API. It calls the same actions as the pages, and teaches the desk as they do."""

from typing import Annotated, Literal
from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Body, Field, Query, Router
from pydantic import RootModel

from analyst_ui.access import ANALYST, VIEWER, require
from analyst_ui.api.schemas import EventJson, FeedbackList, Id, Paging, StoredFeedback, Strict
from chainapp import review
from chainapp.events import Event
from chainapp.intake.labels import labels_of
from chainapp.models import Document, EventRecord, Trace, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.correcting.corrections import located
from chainapp.search.paging import Page, newest_first

router = Router(tags=["Feedback"])


class Keyed(Strict):
    key: UUID | None = Field(None, description="A request that is sent again with the same key counts once")


class SeenEvent(Strict):
    event: Id
    revision: Id

    def seen(self) -> review.Seen:
        return review.Seen(self.event, self.revision)

    def record(self) -> EventRecord:
        return get_object_or_404(EventRecord.objects.select_related("document"), pk=self.event)


class EventDecision(Keyed, SeenEvent):
    action: Literal["accept", "reject", "ignore"]

    def perform(self, user: User) -> Trace:
        act = {"accept": review.accept, "reject": review.reject, "ignore": review.ignore}[self.action]
        return act(user, self.record().document, self.seen(), self.key)


class Edit(Keyed, SeenEvent):
    """Replace an event's value. A field of the desk's own that is not sent keeps its value.

    An unreviewed event stays so until it is accepted.
    """

    action: Literal["edit"]
    value: EventJson

    def perform(self, user: User) -> Trace:
        record, [event] = self.record(), labels_of([self.value])
        event = _with_unsent_fields(event, record.value)
        event = event if event.place == record.value.place else located(event)
        return review.edit(user, record.document, self.seen(), event, self.key)


def _with_unsent_fields(event: Event, stored: Event) -> Event:
    """So that a program which knows nothing of a field does not erase it."""
    event, stored = map(current_knowledge().codebook.updated, (event, stored))
    unsent = stored.without_fields(event.fields)
    return event.but(fields={**unsent.fields, **event.fields}, field_spans={**unsent.field_spans, **event.field_spans})


class Add(Keyed):
    """Add a missed event, and accept it."""

    action: Literal["add"]
    document: Id
    value: EventJson

    def perform(self, user: User) -> Trace:
        [event] = labels_of([self.value])
        return review.add(user, get_object_or_404(Document, pk=self.document), located(event), self.key)


class NothingHere(Keyed):
    """Say that a document reports no event. `events` lists all that it has, and they are rejected."""

    action: Literal["nothing_here"]
    document: Id
    events: list[SeenEvent] = Field([], max_length=1000)

    def perform(self, user: User) -> Trace:
        document = get_object_or_404(Document, pk=self.document)
        return review.nothing_here(user, document, [event.seen() for event in self.events], self.key)


class Undo(Keyed):
    action: Literal["undo"]
    feedback: Id

    def perform(self, user: User) -> Trace:
        return review.undo(user, get_object_or_404(Trace, pk=self.feedback), self.key)


class Feedback(RootModel):
    root: Annotated[EventDecision | Edit | Add | NothingHere | Undo, Field(discriminator="action")]


class FeedbackQuery(Paging):
    document: Id = Field(0, description="Only the feedback on this document")


@router.post("/feedback", response=StoredFeedback)
def give_feedback(request: HttpRequest, feedback: Body[Feedback]) -> Trace:
    """If the event has changed since its `revision`, the answer is 409 and nothing changes. Needs the analyst role."""
    return feedback.root.perform(require(request, ANALYST))


@router.get("/feedback", response=FeedbackList)
def list_feedback(request: HttpRequest, query: Query[FeedbackQuery]) -> Page[Trace]:
    """What has been done to events, on the pages and here, newest first."""
    require(request, VIEWER)
    traces = Trace.objects.select_related("user")
    return newest_first(traces.filter(document=query.document) if query.document else traces, query.after, query.limit)

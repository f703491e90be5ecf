"""The review page: the queue beside one document."""

import uuid

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from analyst_ui.review.commands import Command, Done
from analyst_ui.review.editors import posted_lines
from analyst_ui.review.keys import keys_of
from analyst_ui.review.listing import QueueListing
from analyst_ui.review.position import Position, Review
from analyst_ui.review.sheet import Refusal, Sheet
from chainapp.errors import UserError
from chainapp.models import Document, User
from chainapp.registry.knowledge import current_knowledge
from chainapp.review.queue import Queue


class Workspace:
    def __init__(self, user: User, position: Position, document: Document | None, refusal: Refusal | None = None):
        self.listing = QueueListing(user, position, document)
        self.codebook = current_knowledge().codebook
        self.is_front = document is None  # so a phone shows the queue, and not its first document
        self.document = document or (self.listing.open and Document.objects.get(pk=self.listing.open.pk))
        self.sheet = (
            Sheet(self.document, self.listing, self.codebook, position.event, refusal) if self.document else None
        )
        # Actions are addressed to a document, and undo has to work when the queue has run out of them.
        latest = user.traces.order_by("-pk").values_list("document", flat=True)
        self.addressee = self.document.pk if self.document else latest.first()
        self.done: Done | None = None
        self.finished: Document | None = None  # the document that the last action took off the list

    @classmethod
    def after(cls, command: Command, position: Position, done: Done, was_listed: bool) -> "Workspace":
        """The page after an action: the same document as it now is, or the next if this one has left the list."""
        queue = Queue(command.user, position.review, position.order)
        document = Document.objects.get(pk=done.document or command.document.pk)
        is_finished = was_listed and not done.document and position.review != Review.DONE and not queue.holds(document)
        desk = cls(command.user, position.but(event=done.event), queue.after(document) if is_finished else document)
        desk.done, desk.finished, desk.is_front = done, document if is_finished else None, "in_queue" in command.posted
        return desk

    @classmethod
    def refusing(cls, command: Command, position: Position, error: UserError) -> "Workspace":
        """The page after a refused action: the document as it now is, with the cause and all that was typed."""
        seen = next(iter(command.all_seen("event")), None)
        record = command.document.events.filter(pk=seen.event).first() if seen else None
        # Whatever the cause, the next try goes against the new revision, so what it replaces has to be shown.
        revision = seen.revision if seen and record else None
        has_editor = (record or not seen) and (command.field or command.field_name in ("type", "new"))
        field = command.field_name if has_editor else ""
        lines = command.entered(record)[0] if record else posted_lines(command.posted)
        refusal = Refusal(str(error), field, lines, revision, bool(command.field and command.field.is_list))
        return cls(command.user, position.but(event=seen.event if seen else None), command.document, refusal)

    @property
    def url(self) -> str:
        return self.listing.position.url(self.document.pk if self.document else None)

    def _field_keys(self) -> list[tuple[str, str]]:
        titles = {"type": "Type", **{field.name: field.title for field in self.codebook.fields}}
        return [(key, titles[name]) for name, key in keys_of(self.codebook.fields).items()]

    def response(self, request: HttpRequest, status: int = 200) -> HttpResponse:
        template = "review/fragment.html" if request.headers.get("HX-Target") == "desk" else "review/page.html"
        context = {**vars(self), "nonce": uuid.uuid4(), "links": self.listing.links(), "field_keys": self._field_keys()}
        response = render(request, template, context, status=status)
        add_never_cache_headers(response)  # or Back could show the fragment in place of the page
        return response

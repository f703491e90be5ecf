"""What the API takes and returns."""

import datetime
from typing import Annotated, Any, ClassVar, Self

import msgspec
from ninja import Field, Schema
from pydantic import AfterValidator, ValidationInfo, WithJsonSchema, model_validator

from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.intake.text import storable
from chainapp.models import Document, EventRecord, Trace
from chainapp.registry.actors import current_names
from chainapp.search.field_filters import PREFIX
from chainapp.search.filters import MEANINGS
from chainapp.search.paging import PAGE_SIZE

LARGEST_PAGE = 500


def schema_of(struct: type) -> dict[str, Any]:
    """A struct's JSON Schema, without references as Pydantic needs it. Deriving it keeps the two in step."""
    whole = msgspec.json.schema(struct, ref_template="{name}")

    def inlined(part: Any) -> Any:
        if isinstance(part, list):
            return [inlined(item) for item in part]
        if not isinstance(part, dict):
            return part
        if "$ref" in part:
            return inlined(whole["$defs"][part["$ref"]])
        return {key: inlined(value) for key, value in part.items()}

    return inlined(whole)


Id = Annotated[int, Field(ge=0, le=2**53)]
Text = Annotated[str, AfterValidator(storable)]
EventJson = Annotated[dict[str, Any], WithJsonSchema(schema_of(Event))]


class Strict(Schema):
    """A request's body. A key that it does not know is refused, since it would otherwise be lost."""

    @model_validator(mode="before")
    @classmethod
    def _has_no_other_key(cls, given: Any) -> Any:
        data = getattr(given, "_obj", given)  # Ninja wraps it
        for name in data if isinstance(data, dict) else ():
            if name not in cls.model_fields:
                raise UserError(f"There is no key “{name[:50]}”. Choose from: {', '.join(cls.model_fields)}.")
        return given


class Problem(Schema):
    detail: str


class Paging(Schema):
    takes_fields: ClassVar[bool] = False
    after: str = Field("", description="The `next` of the page before")
    limit: int = Field(PAGE_SIZE, ge=1, le=LARGEST_PAGE)

    @model_validator(mode="after")
    def _nothing_else_is_asked(self, info: ValidationInfo) -> Self:
        """Refuse unknown parameters, since a misspelled filter would otherwise list everything."""
        known = type(self).model_fields
        for name in info.context["request"].GET if info.context else ():
            if name not in known and not (self.takes_fields and name.startswith(PREFIX)):
                raise UserError(f"There is no parameter “{name[:50]}”. Choose from: {', '.join(known)}.")
        return self


class DocumentQuery(Paging):
    q: str = Field("", description=MEANINGS["q"])
    source: str = Field("", description=MEANINGS["source"])


class EventQuery(DocumentQuery):
    takes_fields: ClassVar[bool] = True
    type: str = Field("", description=MEANINGS["type"])
    since: str = Field("", description=MEANINGS["since"])
    until: str = Field("", description=MEANINGS["until"])
    dates: str = Field("", description=MEANINGS["dates"])
    country: str = Field("", description=MEANINGS["country"])
    place: str = Field("", description=MEANINGS["place"])
    mark: str = Field("", description=MEANINGS["mark"])
    actor: str = Field("", description=MEANINGS["actor"])
    status: str = Field("", description=MEANINGS["status"])


def _with_current_names(data: dict[str, Any]) -> dict[str, Any]:
    return current_names().applied_to_json(data) if data.get("participants") else data


class StoredEvent(Schema):
    id: int
    document: int = Field(validation_alias="document_id")
    status: EventRecord.Status
    reviewed: bool = Field(validation_alias="is_reviewed")
    revision: int = Field(description="Send it with feedback, so that nobody's change is overwritten")
    value: EventJson

    @staticmethod
    def resolve_value(record: EventRecord) -> Any:
        return _with_current_names(record.data)


class CountedEvent(StoredEvent):
    incident: int | None = Field(validation_alias="incident_id", description="Null until it has been grouped")
    reconciled: EventJson | None = Field(description="Its incident's value, if it is counted for other reports too")

    @staticmethod
    def resolve_reconciled(record: EventRecord) -> Any:
        return record.combined and _with_current_names(record.combined["event"])


class DocumentSummary(Schema):
    id: int
    name: str = Field(description="The id or file name that it came with")
    title: str
    url: str
    source: str
    published: str
    received: datetime.datetime
    language: str
    # Not the enum itself, which would clash by name with events' Status in the OpenAPI document.
    status: str = Field(json_schema_extra={"enum": [*Document.Status.values]})
    error: str
    unread: str = Field(description="What of a processed document could not be read, and why")
    review: Document.Review


class StoredDocument(DocumentSummary):
    text: str = Field(description="What the spans of its events index, by code point")
    events: list[StoredEvent]


class NewDocument(Strict):
    text: str = Field(min_length=1, examples=["A bomb killed three people in Quetta on Monday."])
    id: str = Field("", max_length=1000, description="Your own name for it")
    title: str = Field("", max_length=2000)
    url: str = Field("", max_length=4000, description="Stored as a link, and never fetched")
    published: str = Field("", description="An ISO date, or a time with its offset", examples=["2024-03-05"])
    source: Text = Field("API", min_length=1, max_length=200, description="Used when there is no URL")


class Change(Schema):
    event: int
    status: EventRecord.Status | None = Field(description="Null if the event was removed")
    revision: int | None


class StoredFeedback(Schema):
    id: int
    document: int = Field(validation_alias="document_id")
    user: str | None
    action: Trace.Action
    created: datetime.datetime
    changes: list[Change]

    @staticmethod
    def resolve_user(trace: Trace) -> str | None:
        return trace.user.username if trace.user else None

    @staticmethod
    def resolve_changes(trace: Trace) -> list[dict[str, Any]]:
        states = {change["event"]: change["after"] or {} for change in trace.changes}
        return [{"event": pk, "status": s.get("status"), "revision": s.get("revision")} for pk, s in states.items()]


class Listing(Schema):
    next: str | None = Field(description="Pass it as `after` for the next page. Null on the last")


class Events(Listing):
    items: list[CountedEvent] = Field(validation_alias="records")


class Documents(Listing):
    items: list[DocumentSummary] = Field(validation_alias="records")


class FeedbackList(Listing):
    items: list[StoredFeedback] = Field(validation_alias="records")

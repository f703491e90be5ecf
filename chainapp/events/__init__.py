"""Events and documents as plain values."""

from chainapp.events.codebook import Codebook, TypeEntry
from chainapp.events.document import Submission
from chainapp.events.event import (
    ROLES,
    Answers,
    DateRange,
    Event,
    FieldValue,
    Participant,
    Place,
    Precision,
    Role,
    Span,
)
from chainapp.events.field import Field, Kind
from chainapp.events.taxonomy import STARTING_TYPES, Taxonomy

__all__ = [
    "ROLES",
    "STARTING_TYPES",
    "Answers",
    "Codebook",
    "DateRange",
    "Event",
    "Field",
    "FieldValue",
    "Kind",
    "Participant",
    "Place",
    "Precision",
    "Role",
    "Span",
    "Submission",
    "Taxonomy",
    "TypeEntry",
]

"""Events and documents as plain values."""

from chainapp.events.document import Submission
from chainapp.events.event import ROLES, Answers, DateRange, Event, Participant, Place, Precision, Role, Span
from chainapp.events.taxonomy import STARTING_TYPES, Taxonomy

__all__ = [
    "ROLES",
    "STARTING_TYPES",
    "Answers",
    "DateRange",
    "Event",
    "Participant",
    "Place",
    "Precision",
    "Role",
    "Span",
    "Submission",
    "Taxonomy",
]

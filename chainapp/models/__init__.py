"""What a desk stores, one subject a file."""

from chainapp.models.documents import Document, Original
from chainapp.models.events import EventRecord
from chainapp.models.jobs import Job
from chainapp.models.runs import Extraction, Run
from chainapp.models.traces import Trace
from chainapp.models.users import User
from chainapp.models.versions import Version
from chainapp.models.vocabulary import EventType, KnowledgeRevision, Spending

__all__ = [
    "Document",
    "EventRecord",
    "EventType",
    "Extraction",
    "Job",
    "KnowledgeRevision",
    "Original",
    "Run",
    "Spending",
    "Trace",
    "User",
    "Version",
]

"""What a desk stores, one subject a file."""

from chainapp.models.access import ApiToken, RateCount
from chainapp.models.actors import Actor, ActorAlias
from chainapp.models.asking import AnswerMark
from chainapp.models.documents import Document, Original
from chainapp.models.events import EventRecord
from chainapp.models.feeds import Feed, FeedEntry, Site, Tombstone
from chainapp.models.finding import FieldItem, Mention, SavedFilter
from chainapp.models.incidents import Decision, GroupingLock, Incident, Match, Report, WebSearch
from chainapp.models.jobs import Job
from chainapp.models.learning import Anchor, LearningSetup, PlaceAlias, Precedent, Replay, Reward
from chainapp.models.reviewing import Comment, ReviewRules
from chainapp.models.runs import Extraction, Run
from chainapp.models.sheets import CodedRow, FailedRow, IdPrefix, SavedMapping, SheetImport
from chainapp.models.traces import Trace
from chainapp.models.users import User
from chainapp.models.versions import Version
from chainapp.models.vocabulary import (
    CodebookField,
    EventType,
    FormerTypeName,
    KnowledgeRevision,
    Spending,
    TriggerEdit,
)

__all__ = [
    "Actor",
    "ActorAlias",
    "Anchor",
    "AnswerMark",
    "ApiToken",
    "CodebookField",
    "CodedRow",
    "Comment",
    "Decision",
    "Document",
    "EventRecord",
    "EventType",
    "Extraction",
    "FailedRow",
    "Feed",
    "FeedEntry",
    "FieldItem",
    "FormerTypeName",
    "GroupingLock",
    "IdPrefix",
    "Incident",
    "Job",
    "KnowledgeRevision",
    "LearningSetup",
    "Match",
    "Mention",
    "Original",
    "PlaceAlias",
    "Precedent",
    "RateCount",
    "Replay",
    "Report",
    "ReviewRules",
    "Reward",
    "Run",
    "SavedFilter",
    "SavedMapping",
    "SheetImport",
    "Site",
    "Spending",
    "Tombstone",
    "Trace",
    "TriggerEdit",
    "User",
    "Version",
    "WebSearch",
]

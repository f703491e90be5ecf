"""A document as it arrives."""

import datetime

from chainapp.events.event import Event, Value

PLAIN_TEXT = "text/plain"


class Submission(Value, frozen=True):
    """One document before any service has seen it. `content` is text, or the bytes of a file of `media_type`."""

    id: str
    content: str | bytes
    media_type: str = PLAIN_TEXT
    title: str = ""
    url: str = ""
    published: str = ""  # an ISO date, or a time with the publisher's own offset
    events: tuple[Event, ...] | None = None  # None is unlabelled; () is labelled as having no event
    reviewed: bool = True  # False if `events` are an extractor's, as in an export of documents still in the queue
    story: str = ""  # shared by the versions of one feed item
    unused_keys: tuple[str, ...] = ()  # of a labelled line, so that `teach` can say that it does not keep them


def publication_day(published: str) -> datetime.date | None:
    """The day where the publisher was, which is what "yesterday" counts from."""
    return datetime.datetime.fromisoformat(published).date() if published else None

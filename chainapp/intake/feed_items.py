"""What a feed says of a document, beyond its text."""

from chainapp.events import Submission


class FeedItem(Submission, frozen=True):
    edited: str = ""  # when this version was written, in the form of `published`
    is_dated: bool = True  # False if `published` is only the time of the last edit
    outlet: str = ""
    link: str = ""  # where its whole article is. Unlike `url`, it may hold a subscriber's key
    is_polled: bool = False  # just read from a followed feed, and not from a saved copy

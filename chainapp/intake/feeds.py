"""The items of an RSS or Atom feed."""

import hashlib
import io
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urljoin

import feedparser
from bs4.dammit import EncodingDetector

from chainapp.errors import UserError
from chainapp.events import Submission
from chainapp.intake.confinement import read_safely
from chainapp.intake.decoding import decode
from chainapp.intake.limits import FEED_TAGS, MARKUP_BYTES, check_size, check_tags
from chainapp.intake.markup import html_text
from chainapp.intake.media import FEED, charset_of
from chainapp.intake.published import first_readable
from chainapp.intake.rows import Reading, Unreadable
from chainapp.intake.text import document_text, one_line, storable, with_headline

_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_TRACKING = re.compile(r"(utm_|at_|ns_|mc_)\w+=|(xtor|fbclid|gclid|ocid|cmp|maca|traffic_source|ref)=", re.I)


class FeedContents(NamedTuple):
    title: str
    items: list[Reading]


def read_feed(name: str, data: bytes, content_type: str = "", url: str = "") -> FeedContents:
    check_size(len(data), MARKUP_BYTES, "The feed")
    [contents] = read_safely(FEED, _contents, data, name, content_type, url)
    return contents


def _contents(data: bytes, name: str, content_type: str, url: str) -> list[FeedContents]:
    xml = storable(decode(data, EncodingDetector.find_declared_encoding(data) or charset_of(content_type)))
    check_tags(xml, FEED_TAGS)
    if "<!ENTITY" in xml:
        raise UserError("It declares XML entities, which Chainapp does not resolve.")
    file = io.BytesIO(_DECLARATION.sub("", xml).encode())  # given bare bytes, feedparser would try them as a path
    try:
        parsed = feedparser.parse(file, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, OverflowError, AssertionError, AttributeError):
        raise UserError("Its XML is too damaged to read.") from None
    if not parsed.get("version") or (parsed.bozo and not parsed.entries):
        raise UserError(f"It is not an RSS or Atom feed.{_feed_named_by(parsed.feed, url)}")
    outlet = parsed.feed.get("link") or url or parsed.feed.get("title", "")
    stories = [_story(entry, outlet) for entry in parsed.entries]
    uses = Counter(stories)
    items = [
        # A link or GUID that several items share does not tell which of them an edit belongs to.
        _item(entry, f"{name}:{number}", url, story if uses[story] == 1 else "")
        for number, (entry, story) in enumerate(zip(parsed.entries, stories, strict=True), 1)
    ]
    return [FeedContents(storable(one_line(_text(parsed.feed.get("title_detail")))), items)]


def _feed_named_by(page: Any, url: str) -> str:
    """The feed that a web page links to, since people often give a site's address."""
    for link in page.get("links", []):
        if link.get("type") in ("application/rss+xml", "application/atom+xml") and link.get("href"):
            with suppress(ValueError):
                return f" The page says that its feed is at {urljoin(url, link['href'])[:500]}"
    return ""


def _item(entry: Any, default_id: str, feed_url: str, story: str) -> Reading:
    link = _link(entry)
    name = storable(link or default_id)
    try:
        title = one_line(_text(entry.get("title_detail")))
        body = max(map(_text, [entry.get("summary_detail"), *entry.get("content", [])]), key=len)
        return Submission(
            id=name,
            content=document_text(with_headline(title, body)),
            title=storable(title),
            url=storable(urljoin(feed_url, link)) if link else "",
            # feedparser's own reading of these drops the publisher's offset.
            published=first_readable(dict.get(entry, key) for key in ("published", "created", "updated")),
            story=story,
        )
    except (UserError, ValueError) as error:
        return Unreadable(name, str(error))


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return html_text(detail["value"]) if "html" in detail["type"] else detail["value"].strip()


def _link(entry: Any) -> str:
    """An item's own link. feedparser passes a GUID off as the link when there is none."""
    link = entry.get("link", "").strip()
    return link if link.lower().startswith(("http://", "https://", "/")) else ""


def _story(entry: Any, outlet: str) -> str:
    """What stays the same when an item is edited: its link without tracking, or else its GUID, which feeds misuse."""
    page, *details = re.split(r"[?&#]", _link(entry))
    address = re.sub(r"^https?://(www\.)?", "", page).rstrip("/")
    details = sorted(detail for detail in details if detail and not _TRACKING.match(detail))
    if "/" in address or details:
        identity = [outlet if page.startswith("/") else "", address, *details]
    elif entry.get("id"):
        identity = [outlet, entry["id"]]
    else:
        return ""
    return hashlib.sha256(ascii(identity).encode()).hexdigest()

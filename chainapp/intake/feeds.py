"""The items of an RSS, Atom or JSON feed."""

import hashlib
import io
import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urljoin

import feedparser
from bs4.dammit import EncodingDetector

from chainapp.errors import UserError
from chainapp.intake.addresses import host_of, is_front_page, without_key
from chainapp.intake.confinement import read_safely
from chainapp.intake.decoding import decode
from chainapp.intake.feed_items import FeedItem
from chainapp.intake.limits import FEED_TAGS, MARKUP_BYTES, check_count, check_size, check_tags
from chainapp.intake.markup import html_text, without_markup
from chainapp.intake.media import FEED, charset_of
from chainapp.intake.published import first_readable, order_of
from chainapp.intake.rows import Unreadable
from chainapp.intake.text import document_text, one_line, storable, with_headline
from chainapp.intake.typography import whole_words

_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_TRACKING = re.compile(r"(utm_|at_|ns_|mc_)\w+=|(xtor|fbclid|gclid|ocid|cmp|maca|traffic_source|ref)=", re.I)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")


class FeedContents(NamedTuple):
    title: str
    items: list[FeedItem | Unreadable]


class _Entry(NamedTuple):
    """An item as its feed gives it, in any format."""

    guid: str
    link: str
    title: str
    bodies: list[tuple[str, bool]]  # its summary and content, each with whether it is HTML
    published: object
    edited: object
    outlet: str = ""  # that an aggregator names


class _Channel(NamedTuple):
    title: str
    home: str
    entries: list[_Entry]


def read_feed(name: str, data: bytes, content_type: str = "", url: str = "") -> FeedContents:
    """`name` is shown to everyone, so it must not be the feed's whole address."""
    check_size(len(data), MARKUP_BYTES, "The feed")
    [contents] = read_safely(FEED, _contents, data, name, content_type, url)
    return contents


def _contents(data: bytes, name: str, content_type: str, url: str) -> list[FeedContents]:
    text = storable(decode(data, EncodingDetector.find_declared_encoding(data) or charset_of(content_type)))
    title, home, entries = _json_channel(text) if text.lstrip().startswith("{") else _xml_channel(text, url)
    title = storable(without_key(one_line(title), url))
    stories = [_story(entry, home or url or title) for entry in entries]
    uses = Counter([*stories, *(entry.link.partition("#")[0] for entry in entries)])
    order = order_of(entry.published or entry.edited for entry in entries)
    items: list[FeedItem | Unreadable] = []
    for number, (entry, story) in enumerate(zip(entries, stories, strict=True), 1):
        published, edited = (first_readable([when], order) for when in (entry.published, entry.edited))
        try:
            link = storable(urljoin(url, entry.link)) if entry.link else ""
            headline, content = _words(entry)
            item = FeedItem(
                id=without_key(link, url) or f"{name}:{number}",
                content=content,
                title=headline,
                url=without_key(link, url),
                published=published or edited,
                edited=edited or published,
                is_dated=bool(published),
                outlet=storable(entry.outlet or host_of(link) or (title if url else "")),
                # A link or GUID that several items share tells neither whose edit nor whose article it is.
                story=story if uses[story] == 1 else "",
                link=link if uses[entry.link.partition("#")[0]] == 1 and not is_front_page(link) else "",
            )
            items.append(item)
        except (UserError, ValueError) as error:
            items.append(Unreadable(f"{name}, item {number}", str(error)))
    return [FeedContents(title, items)]


def _words(entry: _Entry) -> tuple[str, str]:
    headline = whole_words(storable(one_line(entry.title)))
    body = max((html_text(body) if is_html else body.strip() for body, is_html in entry.bodies), key=len, default="")
    return headline, document_text(with_headline(headline, whole_words(body)))


def _xml_channel(xml: str, url: str) -> _Channel:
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
    title = without_markup(parsed.feed.get("title", ""))
    return _Channel(title, parsed.feed.get("link", ""), list(map(_xml_entry, parsed.entries)))


def _xml_entry(entry: Any) -> _Entry:
    source, details = entry.get("source", {}), [entry.get("summary_detail"), *entry.get("content", [])]
    outlet = one_line(source.get("title", ""))
    return _Entry(
        guid=entry.get("id", ""),
        link=_web_link(entry.get("link", "")),
        title=without_markup(entry.get("title", "")).removesuffix(f" - {outlet}"),
        bodies=[(detail["value"], "html" in detail["type"]) for detail in details if detail],
        # feedparser's own reading of these drops the publisher's offset.
        published=dict.get(entry, "published") or dict.get(entry, "created"),
        edited=dict.get(entry, "updated"),
        outlet=host_of(source.get("href") or source.get("link", "")) or outlet,
    )


def _json_channel(text: str) -> _Channel:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        raise UserError("Its JSON is too damaged to read.") from None
    if not isinstance(feed.get("items"), list):
        raise UserError('It is not a JSON Feed: it has no list of "items".')
    check_count(len(feed["items"]), FEED_TAGS, "items")
    entries = [_json_entry(item if isinstance(item, dict) else {}) for item in feed["items"]]
    return _Channel(str(feed.get("title") or ""), str(feed.get("home_page_url") or ""), entries)


def _json_entry(item: dict[str, Any]) -> _Entry:
    def field(name: str) -> str:
        return str(item.get(name) or "")

    return _Entry(
        guid=field("id"),
        link=_web_link(field("url") or field("external_url")),
        title=field("title"),
        bodies=[(field("content_text"), False), (field("content_html"), True), (field("summary"), False)],
        published=field("date_published"),
        edited=field("date_modified"),
    )


def _feed_named_by(page: Any, url: str) -> str:
    """The feed that a web page links to, since people often give a site's address."""
    for link in page.get("links", []):
        if link.get("type") in _FEED_TYPES and link.get("href"):
            with suppress(ValueError):
                return f" The page says that its feed is at {urljoin(url, link['href'])[:500]}"
    return ""


def _web_link(link: str) -> str:
    """feedparser passes a GUID off as the link when there is none."""
    return link.strip() if link.strip().lower().startswith(("http://", "https://", "/")) else ""


def _story(entry: _Entry, outlet: str) -> str:
    """What stays the same when an item is edited: its link without tracking, or else its GUID, which feeds misuse."""
    page, *details = re.split(r"[?&#]", entry.link)
    address = re.sub(r"^https?://(www\.)?", "", page).rstrip("/")
    details = sorted(detail for detail in details if detail and not _TRACKING.match(detail))
    if "/" in address or details:
        identity = [outlet if page.startswith("/") else "", address, *details]
    elif entry.guid:
        identity = [outlet, entry.guid]
    else:
        return ""
    return hashlib.sha256(ascii(identity).encode()).hexdigest()

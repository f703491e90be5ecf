"""When a web page was first published. Pages hold many other dates, and a wrong one is worse than none."""

import re
from collections.abc import Iterator, Sequence

from lxml.html import HtmlElement

from chainapp.intake.markup import INLINE, paragraphs
from chainapp.intake.published import first_readable, heading_dates, stated_dates

_PUBLISHED_META = re.compile(
    r"((og:)?article:published(_time)?|og:published_time|date_?published|pub(lish(ed)?|lication)?[_-]?(date|time)"
    r"|(parsely-pub-|sailthru\.|citation_publication_)date|dc(terms)?\.(date\.)?issued)",
    re.I,
)
_PLAIN_DATE_META = re.compile(r"(dc(terms)?\.)?date", re.I)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATE_IN_URL = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)\b")
_NOT_PUBLICATION = re.compile(r"updat|modifi|edited|related|comment|à jour|actualiz", re.I)


def published_of(page: HtmlElement, article: Sequence[str], url: str) -> str:
    bylines = stated_dates(paragraphs(page, lambda element: element.tag in ("aside", "nav")))
    return first_readable([*_declared_dates(page), *bylines, *_likely_dates(page, url), *heading_dates(article)])


def _meta_values(page: HtmlElement, name: re.Pattern[str]) -> Iterator[str]:
    for meta in page.iter("meta"):
        if any(name.fullmatch(meta.get(attribute, "")) for attribute in ("property", "name", "itemprop")):
            yield meta.get("content", "")


def _declared_dates(page: HtmlElement) -> Iterator[str]:
    yield from _meta_values(page, _PUBLISHED_META)
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        yield from _LINKED_DATA_DATE.findall(script)
    yield from page.xpath("//time[@pubdate or @itemprop='datePublished']/@datetime")


def _likely_dates(page: HtmlElement, url: str) -> Iterator[str]:
    yield from _meta_values(page, _PLAIN_DATE_META)
    for address in (url, *page.xpath("//link[@rel='canonical']/@href")):
        if match := _DATE_IN_URL.search(address):
            yield "-".join(match.groups())
    times = "time[@datetime][not(ancestor::aside or ancestor::nav or ancestor::li or ancestor::a)]"
    for element in (page.xpath(f"//article//{times}") or page.xpath(f"//main//{times}"))[:3]:
        if _is_byline(element):
            yield element.get("datetime")


def _is_byline(time: HtmlElement) -> bool:
    """Whether a <time> is neither part of a sentence nor marked as an edit."""
    parent, before = time.getparent(), time.getprevious()
    lead_in = parent.text if before is None else before.text_content() if before.tag in INLINE else ""
    words = [lead_in, None if before is None else before.tail, time.text, *time.attrib.values(), parent.get("class")]
    line = parent.text_content().strip() if parent.tag == "p" else ""
    return not re.search(r"\w{3}\.$", line) and not _NOT_PUBLICATION.search(" ".join(filter(None, words)))

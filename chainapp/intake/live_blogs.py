"""The posts of a live blog, each with its own time. Article extractors take one post for the whole."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from lxml.html import HtmlElement

from chainapp.intake.clutter import is_clutter, is_teaser
from chainapp.intake.markup import html_text, paragraphs
from chainapp.intake.published import first_readable
from chainapp.intake.text import with_headline
from chainapp.nlp.sections import DatedPart

_TIMES = "//body//time[@datetime] | //body//*[@itemprop='datePublished'] | //body//*[@data-timestamp]"
_TIME_ATTRIBUTES = ("datetime", "content", "data-timestamp")
_CLOCK = re.compile(r"\W*\d\d?[:.h]\d\d(?:\s*[ap]\.?m\.?)?(?: [A-Z]{2,4})?|\w+ \w+ ago", re.I)
_LIVE = re.compile(r"\blive\b|as it happened|en direct\b|en (?:directo|vivo)|liveblog", re.I)


def posts_of(page: HtmlElement, article: Sequence[str]) -> list[DatedPart]:
    """The page's posts, or none if it is no live blog. `article` is what an extractor took for its text."""
    shown = max(_series(page, article), key=_length, default=[])
    # A page often shows only the latest posts, and lists them all for search engines.
    declared = [post for script in page.xpath("//script[@type='application/ld+json']") for post in _declared(script)]
    return max(shown, declared, key=len)


def _length(posts: list[DatedPart]) -> int:
    return sum(len(post.text) for post in posts)


def _series(page: HtmlElement, article: Sequence[str]) -> Iterator[list[DatedPart]]:
    """Sets of like elements that each have a time and text, and are part of the article."""
    times: dict[HtmlElement, HtmlElement] = {}
    is_aside = cache(is_clutter)
    for time in page.xpath(_TIMES):
        holders = [time, *time.iterancestors()]
        if not any(map(is_aside, holders[1:])):
            for holder in holders[:-1]:
                times.setdefault(holder, time)
    siblings = defaultdict(list)
    for element in times:
        siblings[element.getparent(), element.tag].append(element)
    is_live = _LIVE.search(" ".join(page.xpath("//h1//text() | //title/text()")))
    taken = {paragraph for paragraph in article if len(paragraph) > 40}
    for elements in (like for like in siblings.values() if len(like) > 1):
        posts = _posts([element for element in elements if not _is_other_article(element)], times)
        text = {paragraph for post in posts for paragraph in post.text.split("\n\n")}
        if len(posts) > 1 and (is_live or sum(map(len, taken & text)) > sum(map(len, taken)) / 2):
            yield posts


def _is_other_article(element: HtmlElement) -> bool:
    return next(element.iter("h1"), None) is not None or any(map(is_teaser, (element, *element.iter("div", "section"))))


def _posts(timed: list[HtmlElement], times: dict[HtmlElement, HtmlElement]) -> list[DatedPart]:
    """The timed elements, and any of their kind between them, which belong with the post above."""
    if len(timed) < 2 or timed[0].tag in ("p", "span", "time"):  # dates in the sentences of one article
        return []
    posts, written, chosen = [], "", set(timed)
    for element in timed[0].getparent().iterchildren(timed[0].tag):
        if element in chosen:
            written = first_readable(map(times[element].get, _TIME_ATTRIBUTES))
        elif element in times or element.get("class") != timed[0].get("class"):
            continue
        text = [paragraph for paragraph in paragraphs(element, is_clutter) if not _CLOCK.fullmatch(paragraph)]
        if any(len(paragraph.split()) > 3 for paragraph in text):
            posts.append(DatedPart(written, "\n\n".join(text)))
    return posts


def _declared(script: HtmlElement) -> list[DatedPart]:
    """The `liveBlogUpdate`s of schema.org's LiveBlogPosting."""
    posts = []

    def collect(value: dict[str, Any]) -> dict[str, Any]:
        updates = value.get("liveBlogUpdate")
        for update in updates if isinstance(updates, list) else ():
            if isinstance(update, dict) and isinstance(body := update.get("articleBody"), str):
                text = with_headline(html_text(str(update.get("headline") or "")), html_text(body))
                posts.append(DatedPart(first_readable([update.get("datePublished")]), text))
        return value

    if "liveBlogUpdate" in (script.text or ""):
        with suppress(ValueError, RecursionError):
            json.loads(script.text, object_hook=collect, strict=False)
    return posts

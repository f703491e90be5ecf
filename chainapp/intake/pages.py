"""The article in a web page."""

import re
import warnings
from collections.abc import Iterator

from bs4.dammit import EncodingDetector
from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from chainapp.errors import UserError
from chainapp.intake.limits import HTML_TAGS, MARKUP_BYTES, check_count, check_size
from chainapp.intake.published import first_readable, heading_dates, stated_dates
from chainapp.intake.text import Article, decode, one_line, storable, with_headline

_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "svg", "iframe", "select", "button"}
_FURNITURE = {"nav", "aside", "footer"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins", "kbd"),
    *("mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
}
_ALL_ARTICLE = 300  # characters: a page with less has no room for clutter
_SHORT_ARTICLE = 2000

_PUBLISHED_META = re.compile(
    r"((og:)?article:published(_time)?|og:published_time|date_?published|pub(lish(ed)?|lication)?[_-]?(date|time)"
    r"|(parsely-pub-|sailthru\.|citation_publication_)date|dc(terms)?\.(date\.)?issued)",
    re.I,
)
_PLAIN_DATE_META = re.compile(r"(dc(terms)?\.)?date", re.I)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_DATE_IN_URL = re.compile(r"/((?:19|20)\d\d)[/-](\d\d)[/-](\d\d)\b")
_NOT_PUBLICATION = re.compile(r"updat|modifi|edited|related|comment|à jour|actualiz", re.I)


def read_page(data: bytes, charset: str | None = None, url: str = "") -> Article:
    check_size(len(data), MARKUP_BYTES, "The page")
    page = _parse(decode(data, charset or EncodingDetector.find_declared_encoding(data, is_html=True)))
    visible = _paragraphs(page)
    article = _article(page, visible)
    headline = _first_text(page, "(//article//h1 | //main//h1)[1]")
    title = _first_text(page, "//meta[@property='og:title']/@content") or headline or _first_text(page, "//title")
    dates = [*_declared_dates(page), *stated_dates(visible), *_likely_dates(page, url), *heading_dates(article)]
    return Article(with_headline(headline, "\n\n".join(article)), title, first_readable(dates))


def html_text(markup: str) -> str:
    """All that a reader would see of a fragment, such as a feed item or the body of an e-mail."""
    return "\n\n".join(_paragraphs(_parse(markup)))


def _parse(markup: str) -> HtmlElement:
    check_count(markup.count("<") - markup.count("</"), HTML_TAGS, "tags")
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = document_fromstring(storable(markup).encode(), parser)
    except etree.ParserError:
        return document_fromstring("<html/>")
    # The parser would silently leave out the rest.
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise UserError("Its tags are nested deeper than the limit of 256.")
    return page


def _paragraphs(page: HtmlElement) -> list[str]:
    pieces = []
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if element.tag not in _INLINE:
            pieces.append(" " if element.tag in ("td", "th", "img") else "\0")
        if event == "end":
            pieces.append(element.tail or "")
        elif element.tag in _UNSEEN | _FURNITURE or _is_hidden(element):
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return [paragraph for paragraph in map(one_line, "".join(pieces).split("\0")) if paragraph]


def _is_hidden(element: HtmlElement) -> bool:
    hidden = "hidden" in element.attrib or "display:none" in element.get("style", "").replace(" ", "")
    return hidden and element.tag not in ("html", "body")  # some pages hide everything until a script has run


def _article(page: HtmlElement, visible: list[str]) -> list[str]:
    """The paragraphs without menus, teasers and comments."""
    if sum(map(len, visible)) < _ALL_ARTICLE:
        return visible
    with warnings.catch_warnings(action="ignore"):  # it warns that a proxy library, never used here, is missing
        import trafilatura

    main = trafilatura.extract(page, include_comments=False, fast=True) or ""
    if len(main) > _SHORT_ARTICLE:
        return [paragraph for paragraph in map(one_line, main.split("\n")) if paragraph]
    # Trafilatura can glue or repeat the words of a short article, so there it only chooses among our paragraphs.
    glued = "".join(main.split())
    return [paragraph for paragraph in dict.fromkeys(visible) if paragraph.replace(" ", "") in glued] or visible


def _first_text(page: HtmlElement, path: str) -> str:
    found = next(iter(page.xpath(path)), "")
    return one_line(found if isinstance(found, str) else " ".join(_paragraphs(found)) or found.text_content())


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
    lead_in = parent.text if before is None else before.text_content() if before.tag in _INLINE else ""
    words = [lead_in, None if before is None else before.tail, time.text, *time.attrib.values(), parent.get("class")]
    line = parent.text_content().strip() if parent.tag == "p" else ""
    return not re.search(r"\w{3}\.$", line) and not _NOT_PUBLICATION.search(" ".join(filter(None, words)))

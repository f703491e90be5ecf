"""The article in a web page."""

import re
import warnings

from bs4.dammit import EncodingDetector
from lxml.html import HtmlElement

from chainapp.intake.decoding import decode
from chainapp.intake.limits import MARKUP_BYTES, check_size
from chainapp.intake.markup import paragraphs, parse
from chainapp.intake.page_dates import published_of
from chainapp.intake.text import Article, one_line, with_headline

_SHORT = 2000  # characters
_LEAD = 4  # the most paragraphs between a headline and its article: a summary, a byline, a caption
_CLUTTER = re.compile(
    r"(?:^|\s)(?:comments?|related|sidebar|menu|nav|navbar|footer|cookies?|share|promo|newsletter|ads?|advert\w*"
    r"|trending|most-read|recommended|ticker|breadcrumbs?)(?![a-z])",
    re.I,
)


def read_page(data: bytes, charset: str | None = None, url: str = "") -> Article:
    check_size(len(data), MARKUP_BYTES, "The page")
    page = parse(decode(data, charset or EncodingDetector.find_declared_encoding(data, is_html=True)))
    headings = page.xpath("(//article//h1 | //main//h1)[1]") or page.xpath("//h1")
    headline = " ".join(paragraphs(headings[-1])[:1]) if headings else ""
    titles = [*page.xpath("//meta[@property='og:title']/@content"), headline, page.findtext(".//title") or ""]
    article = _article(page, headline)
    title = next(filter(None, map(one_line, titles)), "")
    return Article(with_headline(headline, "\n\n".join(article)), title, published_of(page, article, url))


def _article(page: HtmlElement, headline: str) -> list[str]:
    """The paragraphs of a page's article. On a short page Trafilatura drops, glues or repeats whole sentences."""
    seen = paragraphs(page, _is_clutter) or paragraphs(page)
    if sum(map(len, seen)) <= _SHORT:
        return seen
    with warnings.catch_warnings(action="ignore"):  # it warns that a proxy library, never used here, is missing
        import trafilatura

    main = trafilatura.extract(page, include_comments=False, fast=True) or ""
    if len(main) > _SHORT:
        body = [paragraph for paragraph in map(one_line, main.split("\n")) if paragraph]
    else:
        glued = "".join(main.split())
        body = [paragraph for paragraph in dict.fromkeys(seen) if paragraph.replace(" ", "") in glued] or seen
    body = body[1:] if body[0] == headline else body
    return _lead(seen, headline, body) + body


def _lead(seen: list[str], headline: str, body: list[str]) -> list[str]:
    """The summary under the headline, which often has the toll and lies outside what Trafilatura takes."""
    following = seen[seen.index(headline) + 1 :][: _LEAD + 1] if headline in seen else []
    return next((following[:index] for index, paragraph in enumerate(following) if paragraph in body), [])


def _is_clutter(element: HtmlElement) -> bool:
    if element.tag in ("nav", "aside", "footer"):
        return True
    if element.tag in ("li", "p", "div") and len(element) == 1 and element[0].get("href"):
        return not f"{element.text or ''}{element[0].tail or ''}".strip()  # only a link, so another article's headline
    named = element.tag not in ("html", "body") and _CLUTTER.search(f"{element.get('class')} {element.get('id')}")
    return bool(named) and next(element.iter("h1", "main"), None) is None

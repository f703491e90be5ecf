"""The article in a web page. Trafilatura finds it, and this adds the parts that it is known to leave out."""

import re
import textwrap
import warnings
from collections import Counter
from copy import deepcopy

from bs4.dammit import EncodingDetector
from lxml.html import HtmlElement

from chainapp.errors import UserError
from chainapp.intake.clutter import is_clutter, is_teaser, remove_distractions
from chainapp.intake.decoding import decode
from chainapp.intake.limits import MARKUP_BYTES, check_size
from chainapp.intake.live_blogs import posts_of
from chainapp.intake.markup import Block, blocks, paragraphs, parse
from chainapp.intake.page_dates import published_of
from chainapp.intake.text import Article, one_line, with_headline
from chainapp.intake.walls import reports_nothing, wall_notice
from chainapp.nlp.sections import DatedPart, stamped

_ALERT, _SHORT = 400, 1500  # characters
_BYLINE = re.compile(r"^(?:by|par|por)\b|\d:\d\d", re.I)
_LEAD = 4  # the most paragraphs between a headline and its article: a summary, a byline, a caption


def read_page(data: bytes, charset: str | None = None, url: str = "") -> Article:
    """Raises UserError for a page that only asks for consent, a login or a script, or only redirects."""
    check_size(len(data), MARKUP_BYTES, "The page")
    page = parse(decode(data, charset or EncodingDetector.find_declared_encoding(data, is_html=True)))
    everything = paragraphs(page)
    remove_distractions(page)
    headings = page.xpath("(//article//h1 | //main//h1)[1]") or page.xpath("//h1")
    headline = " ".join(paragraphs(headings[-1])[:1]) if headings else ""
    titles = [*page.xpath("//meta[@property='og:title']/@content"), headline, page.findtext(".//title") or ""]
    title = next(filter(None, map(one_line, titles)), "")
    article = _article(page, headline)
    if reports_nothing(article) and (notice := wall_notice([*(article or everything), title]) or _redirection(page)):
        raise UserError(f"The page shows no article, only {_quoted(notice)}. Paste its text instead.")
    published = published_of(page, article, url)
    if posts := posts_of(page, article):
        published = published or min(post.written for post in posts)
        opening = DatedPart(published, with_headline(headline, _outside(posts, article)))
        return Article(stamped([opening, *posts], published), title, published)
    text, notice = "\n\n".join(article), wall_notice(article)
    if len(text) <= _SHORT / 2:  # the headline of a longer article reaches the extractors as its title
        text = with_headline(headline, text)
    unread = f"The page may show only a part of its article: {_quoted(notice)}." if notice else ""
    return Article(text, title, published, unread)


def _outside(posts: list[DatedPart], article: list[str]) -> str:
    """What a live blog says besides its posts, such as a summary."""
    posted = _squeezed("".join(post.text for post in posts))
    return "\n\n".join(one for one in article if len(one.split()) > 6 and _squeezed(one)[-40:] not in posted)


def _quoted(notice: str) -> str:
    return f"“{textwrap.shorten(notice[:300], 80, placeholder='…')}”"


def _redirection(page: HtmlElement) -> str:
    refreshes = page.xpath("//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']/@content")
    return "Redirecting…" if any("url" in refresh.lower() for refresh in refreshes) else ""


def _article(page: HtmlElement, headline: str) -> list[str]:
    seen = blocks(page, is_clutter)
    length = sum(len(block.text) for block in seen)
    if length <= _ALERT:
        return [block.text for block in seen or blocks(page)]
    with warnings.catch_warnings(action="ignore"):  # it warns that a proxy library, never used here, is missing
        import trafilatura

    extracted = trafilatura.extract(deepcopy(page), include_comments=False) or ""
    if length <= _SHORT or len(extracted) <= _ALERT:  # on so little, it drops, glues or repeats sentences
        glued = _squeezed(extracted)
        kept = [one.text for one in seen if _squeezed(one.text) in glued or (length <= _SHORT and _is_statement(one))]
        if kept:
            return list(dict.fromkeys(kept))
    body = [paragraph for paragraph in map(one_line, extracted.split("\n")) if paragraph]
    clutter = set(paragraphs(page)).difference(paragraphs(page, lambda one: is_clutter(one) or is_teaser(one)))
    if sum(len(paragraph) for paragraph in body if paragraph in clutter) < len(extracted) / 4:
        body = [paragraph for paragraph in body if paragraph not in clutter]  # adverts and teasers inside the article
    return _completed(body, seen, headline) or [block.text for block in seen]


def _is_statement(block: Block) -> bool:
    """Whether it says something, as a byline, a label or a caption does not."""
    is_caption = block.element.xpath("ancestor-or-self::*[self::figure or contains(@class, 'aption')]")
    is_line = len(block.text.split()) > 5 and not _BYLINE.search(block.text)
    return not is_caption and (is_line or block.text.endswith("."))


def _completed(body: list[str], seen: list[Block], headline: str) -> list[str]:
    """The extracted paragraphs, with the summary under the headline and the rest of an article that was split."""
    positions = {_squeezed(block.text): index for index, block in reversed(list(enumerate(seen)))}
    taken = [positions[key] for key in map(_squeezed, body) if key in positions]
    if not taken:
        return body
    glued = _squeezed("".join(body))
    wanted = {*_lead(seen, taken, headline), *_continuation(seen, taken)}
    missing = sorted((index for index in wanted if _squeezed(seen[index].text) not in glued), reverse=True)
    completed = []
    for paragraph in body:
        while missing and missing[-1] < positions.get(_squeezed(paragraph), -1):
            completed.append(seen[missing.pop()].text)
        completed.append(paragraph)
    return completed + [seen[index].text for index in reversed(missing)]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _lead(seen: list[Block], taken: list[int], headline: str) -> list[int]:
    """The summary under the headline, which often has the toll."""
    top = next(
        (index for index, block in enumerate(seen) if block.text == headline and block.element.tag == "h1"), None
    )
    first = next((index for index in taken if top is not None and index > top), None)
    if top is None or first is None or first - top > _LEAD + 1:
        return []
    return [index for index in range(top + 1, first) if _is_statement(seen[index])]


def _continuation(seen: list[Block], taken: list[int]) -> list[int]:
    """The paragraphs in containers like the one that holds the article, as on the far side of an advert."""
    lengths: Counter[HtmlElement] = Counter()
    for element, text in (seen[index] for index in taken):
        lengths[element.getparent()] += len(text)
    [(main, _)] = lengths.most_common(1)
    if main is None or not main.get("class"):
        return []
    style, containers = _style(main), {block.element.getparent() for block in seen if block.element.tag == "p"}
    alike = {container for container in containers - {main} if _style(container) == style}
    return [index for index, (element, _) in enumerate(seen) if element.tag == "p" and element.getparent() in alike]


def _style(container: HtmlElement) -> list[object]:
    """Its path down from the article or the headline's section, by tag and first class. A teaser's path differs."""
    path: list[object] = []
    for element in (container, *container.iterancestors()):
        if element.tag == "article" or next(element.iter("h1"), None) is not None:
            return [*path, element]
        path.append((element.tag, element.get("class", "").split()[:1]))
    return path

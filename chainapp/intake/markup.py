"""The words that a reader would see in HTML."""

import html
import re
from collections.abc import Callable, Mapping
from html.entities import html5
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from chainapp.errors import UserError
from chainapp.intake.limits import HTML_ATTRIBUTES, HTML_TAGS, check_count, check_tags
from chainapp.intake.text import one_line, storable

_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "svg", "iframe", "select", "button"}
INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins", "kbd"),
    *("mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
}
_FORMATTING = re.compile(r"</(?:p|div|span|a|b|i|u|em|strong|font|li|td|h\d)>|<(?:p|br) ?/?>|<\w+ [\w-]+=[\"']", re.I)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w+;)")  # programs often escape twice


class Block(NamedTuple):
    """A paragraph, and the element that holds it."""

    element: HtmlElement
    text: str


def without_markup(text: str) -> str:
    """The words of a text that may have been copied from a page with its tags or entities."""
    if _FORMATTING.search(text):
        text = html_text(re.sub(r"\n\s*\n", "<p>", text))
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}") if _is_entity(entity[1]) else entity[0], text)


def _is_entity(name: str) -> bool:
    return name in html5 or (name.startswith("#") and len(name) < 10)


def html_text(markup: str) -> str:
    """All that a reader would see of a fragment, such as a feed item or the body of an e-mail."""
    return "\n\n".join(paragraphs(parse(markup)))


class _AttributeCheck:
    """Scans for tags with too many attributes. Building such a tag takes quadratic time, and scanning does not."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        check_count(len(attributes), HTML_ATTRIBUTES, "attributes in one tag")

    def close(self) -> None:
        pass


def parse(markup: str) -> HtmlElement:
    check_tags(markup, HTML_TAGS)
    data, parser = storable(markup).encode(), HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    if len(data) > 2 * HTML_ATTRIBUTES:
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", target=_AttributeCheck()))
    try:
        page = document_fromstring(data, parser)
    except etree.ParserError:
        return document_fromstring("<html/>")
    # The parser would silently leave out the rest.
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise UserError("Its tags are nested deeper than the limit of 256.")
    return page


def paragraphs(page: HtmlElement, leave_out: Callable[[HtmlElement], bool] = lambda _: False) -> list[str]:
    return [block.text for block in blocks(page, leave_out)]


def blocks(page: HtmlElement, leave_out: Callable[[HtmlElement], bool] = lambda _: False) -> list[Block]:
    found, holders, pieces = [], [page], []
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if element.tag in ("td", "th", "img"):
            pieces.append(" ")
        elif element.tag not in INLINE:
            found.append(Block(holders[-1], one_line("".join(pieces))))
            pieces.clear()
            holders[:] = [*holders, element] if event == "start" else holders[:-1]
        if event == "end":
            pieces.append("" if element is page else element.tail or "")
        elif element.tag in _UNSEEN or _is_hidden(element) or leave_out(element):
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return [block for block in (*found, Block(page, one_line("".join(pieces)))) if block.text]


def _is_hidden(element: HtmlElement) -> bool:
    hidden = "hidden" in element.attrib or "display:none" in element.get("style", "").replace(" ", "")
    return hidden and element.tag not in ("html", "body")  # some pages hide everything until a script has run

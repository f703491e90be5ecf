"""The words that a reader would see in HTML."""

from collections.abc import Callable, Mapping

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
    pieces = []
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        if element.tag not in INLINE:
            pieces.append(" " if element.tag in ("td", "th", "img") else "\0")
        if event == "end":
            pieces.append(element.tail or "")
        elif element.tag in _UNSEEN or _is_hidden(element) or leave_out(element):
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return [paragraph for paragraph in map(one_line, "".join(pieces).split("\0")) if paragraph]


def _is_hidden(element: HtmlElement) -> bool:
    hidden = "hidden" in element.attrib or "display:none" in element.get("style", "").replace(" ", "")
    return hidden and element.tag not in ("html", "body")  # some pages hide everything until a script has run

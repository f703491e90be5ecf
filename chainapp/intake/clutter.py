"""What surrounds an article on its page."""

import re
from collections import Counter

from lxml.html import HtmlElement

from chainapp.intake.markup import blocks
from chainapp.intake.text import one_line

_CLUTTER = re.compile(
    r"(?:^|\s)(?:related|sidebar|menu|nav|navbar|footer|share|promo|newsletter|ads?|advert\w*|trending|most-read"
    r"|recommended|ticker|breadcrumbs?)(?![a-z])",
    re.I,
)
_NEVER_ARTICLE = re.compile(r"(?:^|\s)comments?(?![a-z])|consent|cookie|gdpr|onetrust|didomi|qc-cmp", re.I)
_ARTICLE = re.compile(r"(?:^|\s)(?:post|article|entry|story)(?:-body|-content)?(?:\s|$)")
_UNCOMMENTED_ARTICLES = "//article[not(ancestor-or-self::*[contains(@class, 'comment') or contains(@id, 'comment')])]"
_LABEL = re.compile(r"[^\w.]*(?:\w+(?: \w+){0,2} ?[:|»>]\W*)?")
_SENTENCE_LENGTH = 25  # characters
_LINK_WEIGHT = 4  # a teaser's summary is at most this many times as long as its linked headline


def is_clutter(element: HtmlElement) -> bool:
    return element.tag in ("nav", "aside", "footer") or is_only_link(element) or _is_named(element, _CLUTTER)


def is_only_link(element: HtmlElement) -> bool:
    """Whether it is all one link to another page, as a teaser is, bar a label such as "Read more:"."""
    if element.tag not in ("li", "p", "div", "h2", "h3", "h4") or not 0 < len(element) < 3:
        return False
    links = element.xpath("(a | strong/a | b/a | em/a | span/a)[@href and not(contains(@href, '#'))]")
    if len(links) != 1 or links[0].text_content().rstrip().endswith("."):  # a sentence is no headline
        return False
    return bool(_LABEL.fullmatch(one_line(element.text_content().replace(links[0].text_content(), "", 1))))


def is_teaser(element: HtmlElement) -> bool:
    """Whether it opens with a heading that links to another page."""
    first = next(iter(element.xpath("(h2 | h3 | h4 | a[h2 | h3 | h4] | header/h2 | header/h3)[1]")), None)
    if first is None or first.xpath("preceding-sibling::p"):
        return False
    return is_only_link(first) or "#" not in first.get("href", "#")


def remove_distractions(page: HtmlElement) -> None:
    """Drop comments and consent notices, and unmask an article's wrapper that is named like clutter."""
    essential = {holder for one in page.xpath(_UNCOMMENTED_ARTICLES) for holder in (one, *one.iterancestors())}
    for element in page.xpath("//body//*[@class or @id]"):
        if _is_named(element, _NEVER_ARTICLE) and not (element in essential or _is_named(element, _ARTICLE)):
            element.drop_tree()
    for element in _wrappers(page):
        if element.tag == "aside":
            element.tag = "div"
        if _is_named(element, _CLUTTER):
            element.attrib.pop("id", None)
            element.set("class", " ".join(name for name in element.classes if not _CLUTTER.search(name)))


def _wrappers(page: HtmlElement) -> set[HtmlElement]:
    """What holds the headline or most of the prose, as "container sidebar-right" may and no sidebar does."""
    prose: Counter[HtmlElement] = Counter()
    links: Counter[HtmlElement] = Counter()
    for element, text in blocks(page):
        is_link = is_only_link(element) or (element.getparent() is not None and element.getparent().tag == "a")
        if is_link or len(text) > _SENTENCE_LENGTH:
            (links if is_link else prose).update(dict.fromkeys((element, *element.iterancestors()), len(text)))
    bulky = {one for one, length in prose.items() if length > max(prose[page] / 2, _LINK_WEIGHT * links[one])}
    return bulky.union(page.xpath("(//main//h1 | //article//h1)[1]/ancestor::*"))


def _is_named(element: HtmlElement, names: re.Pattern[str]) -> bool:
    named = element.tag not in ("html", "body") and names.search(f"{element.get('class')} {element.get('id')}")
    return bool(named) and next(element.iter("h1", "main"), None) is None

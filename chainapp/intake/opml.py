"""The list of feeds that a feed reader exports."""

import re

from bs4.dammit import EncodingDetector
from defusedxml.ElementTree import ParseError, fromstring

from chainapp.errors import UserError
from chainapp.intake.decoding import decode
from chainapp.intake.limits import FEED_TAGS, LISTED_FEEDS, MARKUP_BYTES, check_count, check_size, check_tags
from chainapp.intake.text import one_line

_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")  # exports often leave one in an address


def listed_feeds(data: bytes) -> dict[str, str]:
    """Each feed's title, by its address. Folders are ignored."""
    check_size(len(data), MARKUP_BYTES)
    xml = decode(data, EncodingDetector.find_declared_encoding(data))
    check_tags(xml, FEED_TAGS)
    try:
        root = fromstring(_BARE_AMPERSAND.sub("&amp;", xml).strip())
    except (ParseError, ValueError) as error:
        raise UserError(f"It is not an OPML file, or it is damaged ({error}).") from None
    outlines = [{name.lower(): value for name, value in outline.items()} for outline in root.iter("outline")]
    feeds = {
        one["xmlurl"].strip(): one_line(one.get("title") or one.get("text", ""))
        for one in outlines
        if one.get("xmlurl")
    }
    if not feeds:
        raise UserError("It lists no feed.")
    check_count(len(feeds), LISTED_FEEDS, "feeds")
    return feeds

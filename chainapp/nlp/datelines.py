"""The opening of an agency's report, such as "LIMA, 3 May (EFE) -"."""

import re

_DATELINE = re.compile(r"^[^()\n]{0,60}(\([^()]{1,40}\))\s*[-–—]+\s", re.MULTILINE)
_HEAD = 400  # characters, which leaves room for a heading


def without_dateline(sentence: str) -> str:
    return sentence[found.end() :] if (found := _DATELINE.match(sentence)) else sentence


def agency_in(text: str) -> range:
    """The characters that name the agency, if any do."""
    return range(*found.span(1)) if (found := _DATELINE.search(text, 0, _HEAD)) else range(0)

"""Parts of web addresses. None of these raises for a malformed one."""

import re
from contextlib import suppress
from urllib.parse import urlsplit

# By its name or its look. A link may need the others, such as "option=com_content".
_KEY = re.compile(r"[^=]*(?:key|token|auth|secret|pass|sig|code)[^=]*=.{4,}|(?:[^=]*=)?(?=.*\d)[^=]{6,}=*", re.I)


def host_of(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


def is_front_page(url: str) -> bool:
    return bool(re.fullmatch(r"(?:https?://[^/?#]+)?/?(?:#.*)?", url))


def without_key(text: str, feed_url: str) -> str:
    """The text without any subscriber's key from the query of a feed's address. The feed's links often repeat it."""
    for parameter in feed_url.partition("?")[2].split("&"):
        if _KEY.fullmatch(parameter):
            repeated = rf"(?:[\w.-]+=)?{re.escape(parameter.partition('=')[2] or parameter)}"
            text = re.sub(rf"(?<=[?&]){repeated}&|[?&]{repeated}(?![\w%&-])", "", text)
    return text

"""The desk's routes, so that a test can cover those that are still to be written."""

import re

from django.urls import URLResolver, get_resolver


def routes(patterns=None, prefix="/"):
    """The name and pattern of each, apart from the API's."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern.name, prefix + str(pattern.pattern)
        elif pattern.namespace != "api":
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))


def address(route, **values):
    return re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(values.get(match[1], 0)), route)

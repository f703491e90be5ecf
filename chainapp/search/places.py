"""Countries and places as the filter takes them, which includes the way that the list words them."""

from functools import reduce
from operator import and_, or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from chainapp.events.comparison import index_key
from chainapp.models import Mention
from chainapp.nlp.places.countries import countries, country_name
from chainapp.nlp.places.lookup import country_code

_MOST_PARTS = 6


def country_codes(typed: str) -> str:
    """The codes, between commas, of one or more countries. Raises ValueError."""
    if code := _code_of(typed):
        return code
    codes = {name: _code_of(name) for part in typed.split(",") if (name := part.strip())} or {typed: None}
    if unknown := [name for name, code in codes.items() if not code]:
        raise ValueError(f"“{unknown[0]}” is not a known country. Try its two-letter code, such as PK.")
    return ",".join(dict.fromkeys(filter(None, codes.values())))


def place_mentions(typed: str) -> QuerySet[Mention]:
    """The mentions of a place. What follows a comma is more of its name, or an area or country that it lies in."""
    parts = [part.strip().removesuffix("(area)") for part in typed.split(",", _MOST_PARTS - 1) if index_key(part)]
    if len(parts) > 2 and _code_of(country := ", ".join(parts[-2:])):  # a few countries' names have a comma
        parts[-2:] = [country]
    areas = [_within(part) for part in parts[1:]]
    readings = [
        reduce(and_, areas[count - 1 :], Q(key=index_key(" ".join(parts[:count]))))
        for count in range(1, max(len(parts), 1) + 1)
    ]
    return Mention.objects.filter(reduce(or_, readings), role=Mention.PLACE)


def _within(area: str) -> Q:
    named = Q(Exists(Mention.objects.filter(event=OuterRef("event"), role=Mention.PLACE, key=index_key(area))))
    return named | Q(event__country=code) if (code := _code_of(area)) else named


def _code_of(typed: str) -> str | None:
    if typed.upper() in countries():
        return typed.upper()
    by_name = (code for code in countries() if country_name(code).casefold() == typed.casefold())
    return next(by_name, None) or country_code(typed)  # the second knows more names, but opens the place index

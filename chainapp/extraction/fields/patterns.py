"""How a desk names its actors: "Protesters (Peru)" and "Protesters (Chile)" are one pattern with a country in it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from chainapp.events.comparison import spelling_key
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.lookup import country_code

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_COUNTRY = 6  # words
_LEAST_COUNTRIES = 2  # for a pattern to be offered with any other


class ParsedName(NamedTuple):
    before: str
    country_wording: str = ""
    after: str = ""
    country: str = ""  # its ISO code

    @property
    def family(self) -> str:
        """The words other than the country and any years, which actors of one sort share."""
        return " ".join(word for word in spelling_key(f"{self.before} {self.after}").split() if not word.isdigit())


@lru_cache(maxsize=50_000)
def parsed(name: str) -> ParsedName:
    """The name, split around the last country in it."""
    words = list(_WORD.finditer(name))
    for last in reversed(range(len(words))):
        for first in range(max(last + 1 - _LONGEST_COUNTRY, 0), last + 1):
            start, end = words[first].start(), words[last].end()
            if end - start > 3 and not name[start:end].islower() and (code := country_code(name[start:end])):
                return ParsedName(name[:start], name[start:end], name[end:], code)
    return ParsedName(name)


class NamingPatterns:
    def __init__(self, names: Iterable[str]) -> None:
        countries = defaultdict(set)
        self._wordings: dict[str, str] = {}
        for name in filter(lambda name: name.country, map(parsed, names)):
            countries[name.before, name.after].add(name.country)
            self._wordings[name.country] = name.country_wording
        # A year belongs to one country's actor, and cannot be guessed for another's.
        self.patterns = [
            pattern
            for pattern, seen in countries.items()
            if len(seen) >= _LEAST_COUNTRIES
            and _WORD.search("".join(pattern))
            and not re.search(r"\d", "".join(pattern))
        ]

    def names_in(self, country: str) -> list[str]:
        wording = self._wordings.get(country) or country_name(country)
        return [before + wording + after for before, after in self.patterns]

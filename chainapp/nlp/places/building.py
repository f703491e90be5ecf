"""Writing the index of place names as an SQLite file."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from chainapp.events.comparison import spelling_key
from chainapp.nlp.places.sources import PlaceRecord, gather
from chainapp.nlp.tokens import word_set

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE places (
        id INTEGER PRIMARY KEY, name, kind, country, province, province_name, lat, lon, population, capital
    );
    CREATE TABLE names (key, place, main, PRIMARY KEY (key, place)) WITHOUT ROWID;
"""
_ARABIC_ARTICLES = word_set("al ad ar as ash at az an")
_SHORT_FORMS = {"saint": "st", "st": "saint", "sainte": "ste", "fort": "ft", "mount": "mt"}


def build(path: Path) -> None:
    sources = gather()
    provinces = {source.province: source.name for source in sources if source.kind == "province"}
    places = (
        (
            number,
            s.name,
            s.kind,
            s.country,
            s.province,
            provinces.get(s.province, ""),
            s.lat,
            s.lon,
            s.population,
            s.is_capital,
        )
        for number, s in enumerate(sources)
    )
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO places VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", places)
        database.executemany("INSERT INTO names VALUES (?, ?, ?)", sorted(_names(sources)))
        database.commit()


def _names(sources: list[PlaceRecord]) -> Iterator[tuple[str, int, bool]]:
    for number, source in enumerate(sources):
        own = spelling_key(source.name)
        first, _, rest = own.partition(" ")
        main = {own, f"{_SHORT_FORMS[first]} {rest}"} if rest and first in _SHORT_FORMS else {own}
        others = {spelling_key(alias) for alias in source.aliases}
        if first in _ARABIC_ARTICLES and len(rest) > 4 and source.population > 10_000:  # reports leave them out
            others.add(rest)
        for key in main | others:
            if key and key.isascii():
                yield key, number, key in main


if __name__ == "__main__":
    build(Path(sys.argv[1]))

"""What the map draws. A country's or a province's centre is never passed off as the place where something happened."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from chainapp.finding.tally import tally
from chainapp.models import EventRecord

POINT_PRECISIONS = ("exact", "town", "near")
CELLS_ACROSS_A_TILE = 6  # of 256 pixels, so that neighbouring marks seldom overlap


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float


@dataclass
class CountryCount:
    code: str
    events: float = 0
    unplaced: float = 0  # those known only to be somewhere in it, which shade its outline


@dataclass(frozen=True)
class Extent:
    countries: list[CountryCount]  # the most events first
    unlocated: float
    total: float
    box: Box | None  # around the marks
    estimated: bool


@dataclass(frozen=True)
class Mark:
    """The events of one cell of a grid, drawn at the place in it that has most."""

    lat: float
    lon: float
    events: int
    area: bool  # it stands for a province, or a place of unknown size
    places: int
    name: str
    country: str
    box: Box


def extent(events: QuerySet[EventRecord], exact: bool = False) -> Extent:
    found = tally(events, "country", "precision", "lat", "lon", exact=exact)
    countries: dict[str, CountryCount] = {}
    points, unlocated = [], 0.0
    for (code, precision, lat, lon), count in found.counts.items():
        marked = precision != "country" and lat is not None and lon is not None
        if marked:
            points.append((lat, lon))
        if code:
            country = countries.setdefault(code, CountryCount(code))
            country.events += count
            country.unplaced += 0 if marked else count
        elif not marked:
            unlocated += count
    ranked = sorted(countries.values(), key=lambda country: (-country.events, country.code))
    return Extent(ranked, unlocated, found.total, _around(points) if points else None, found.estimated)


def marks(events: QuerySet[EventRecord], view: Box, zoom: int, exact: bool = False) -> tuple[list[Mark], bool]:
    """The marks in view, and whether their counts are estimates."""
    visible = events.filter(lat__range=(view.south, view.north), lon__range=(view.west, view.east))
    found = tally(visible.exclude(precision="country"), "lat", "lon", "precision", "place_name", "country", exact=exact)
    size = 360 / 2**zoom / CELLS_ACROSS_A_TILE
    cells: dict[tuple[float, float, bool], dict[Any, float]] = defaultdict(Counter)
    for (lat, lon, precision, name, country), count in found.counts.items():
        cells[lat // size, lon // size, precision not in POINT_PRECISIONS][lat, lon, name, country] += count
    return [_mark(places, area) for (_, _, area), places in cells.items()], found.estimated


def _mark(places: dict[tuple[float, float, str, str], float], area: bool) -> Mark:
    lat, lon, name, country = max(places, key=places.__getitem__)
    points = list({place[:2] for place in places})
    return Mark(lat, lon, round(sum(places.values())), area, len(points), name, country, _around(points))


def _around(points: list[tuple[float, float]]) -> Box:
    lats, lons = zip(*points, strict=True)
    return Box(min(lats), min(lons), max(lats), max(lons))

"""What the map draws. A country's or a province's centre is never passed off as the place where something happened."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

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
    found = tally(visible.exclude(precision="country"), "lat", "lon", "precision", exact=exact)
    size = 360 / 2**zoom / CELLS_ACROSS_A_TILE
    cells = defaultdict(list)
    for spot in sorted(found.counts, key=found.counts.__getitem__, reverse=True):
        lat, lon, precision = spot
        cells[lat // size, lon // size, precision not in POINT_PRECISIONS].append(spot)
    examples = EventRecord.objects.filter(pk__in=[found.examples[spots[0]] for spots in cells.values()])
    names = {pk: (name, country) for pk, name, country in examples.values_list("pk", "place_name", "country")}
    drawn = []
    for (_, _, area), spots in cells.items():
        points = list(dict.fromkeys((lat, lon) for lat, lon, _ in spots))
        count = round(sum(found.counts[spot] for spot in spots))
        name, country = names.get(found.examples[spots[0]], ("", ""))
        drawn.append(Mark(*points[0], count, area, len(points), name, country, _around(points)))
    return drawn, found.estimated


def _around(points: list[tuple[float, float]]) -> Box:
    lats, lons = zip(*points, strict=True)
    return Box(min(lats), min(lons), max(lats), max(lons))

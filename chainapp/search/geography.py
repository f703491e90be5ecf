"""What the map draws. A country's or a province's centre is never passed off as the place where something happened."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from django.db.models import Q

from chainapp.models import EventRecord
from chainapp.search.filters import EventFilter
from chainapp.search.links import listed
from chainapp.search.tally import tally

POINT_PRECISIONS = ("exact", "town", "near")
MARKS_ACROSS_A_TILE = 9  # of 256 pixels

Spot = tuple[float, float, str]  # latitude, longitude and precision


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
class MapMarker:
    """The events of neighbouring places, drawn at the one that has most."""

    lat: float
    lon: float
    events: int
    area: bool  # it stands for a province, or a place of unknown size
    places: int
    name: str
    country: str
    box: Box


def extent(wanted: EventFilter, exact: bool = False) -> Extent:
    found = tally(wanted, "country", "precision", "lat", "lon", exact=exact)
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


def marks(wanted: EventFilter, view: Box, zoom: int, exact: bool = False) -> tuple[list[MapMarker], bool]:
    """The marks in view, and whether their counts are estimates."""
    visible = Q(lat__range=(view.south, view.north), lon__range=(view.west, view.east)) & ~Q(precision="country")
    found = tally(wanted, "lat", "lon", "precision", within=visible, exact=exact)
    spots = sorted(found.counts, key=found.counts.__getitem__, reverse=True)
    reach = 360 / 2**zoom / MARKS_ACROSS_A_TILE
    points = _clusters([spot for spot in spots if spot[2] in POINT_PRECISIONS], reach)
    clusters = points + _clusters([spot for spot in spots if spot[2] not in POINT_PRECISIONS], reach)
    examples = EventRecord.objects.filter(pk__in=listed([found.examples[cluster[0]] for cluster in clusters]))
    names = {pk: (name, country) for pk, name, country in examples.values_list("pk", "place_name", "country")}
    drawn = []
    for cluster in clusters:
        lat, lon, precision = cluster[0]
        places = list({spot[:2] for spot in cluster})
        count = round(sum(found.counts[spot] for spot in cluster))
        name, country = names.get(found.examples[cluster[0]], ("", ""))
        area = precision not in POINT_PRECISIONS
        drawn.append(MapMarker(lat, lon, count, area, len(places), name, country, _around(places)))
    return drawn, found.estimated


def _clusters(spots: list[Spot], reach: float) -> list[list[Spot]]:
    """Each spot joins an earlier one within reach, or starts a cluster, so that no two clusters' marks overlap."""
    clusters: list[list[Spot]] = []
    near: dict[tuple[float, float], list[list[Spot]]] = defaultdict(list)  # by the cells of a grid
    for spot in spots:
        lat, lon, _ = spot
        row, column = lat // reach, lon // reach
        for cluster in near[row, column]:
            if abs(cluster[0][0] - lat) < reach and abs(cluster[0][1] - lon) < reach:
                cluster.append(spot)
                break
        else:
            clusters.append([spot])
            for cell in product((row - 1, row, row + 1), (column - 1, column, column + 1)):
                near[cell].append(clusters[-1])
    return clusters


def _around(points: list[tuple[float, float]]) -> Box:
    lats, lons = zip(*points, strict=True)
    return Box(min(lats), min(lons), max(lats), max(lons))

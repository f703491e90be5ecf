"""What the map draws. A country's or a province's centre is never passed off as the place where something happened."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from chainapp.models import EventRecord
from chainapp.search.filters import EventFilter
from chainapp.search.links import listed
from chainapp.search.marks import MARKED, POINT_PRECISIONS, Box, mark_value
from chainapp.search.tally import tally

MARKS_ACROSS_A_TILE = 9  # of 256 pixels
CLOSEST_ZOOM = 11

Spot = tuple[float, float, str, str]  # latitude, longitude, precision and country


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
    country: str  # as the filter takes it, which makes its list quick. Empty if an event has none
    box: Box

    @property
    def mark(self) -> str:
        """The filter's value that lists its events, if it has one place or the map is at its closest."""
        return mark_value(self.box, self.area)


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
    found = tally(wanted, "lat", "lon", "precision", "country", within=view.holds() & MARKED, exact=exact)
    spots = sorted(found.counts, key=found.counts.__getitem__, reverse=True)
    points = _clusters([spot for spot in spots if spot[2] in POINT_PRECISIONS], zoom)
    clusters = points + _clusters([spot for spot in spots if spot[2] not in POINT_PRECISIONS], zoom)
    examples = EventRecord.objects.filter(pk__in=listed([found.examples[cluster[0]] for cluster in clusters]))
    names = dict(examples.values_list("pk", "place_name"))
    drawn = []
    for cluster in clusters:
        lat, lon, precision, _ = cluster[0]
        places = list({spot[:2] for spot in cluster})
        count = round(sum(found.counts[spot] for spot in cluster))
        name, codes = names.get(found.examples[cluster[0]], ""), sorted({spot[3] for spot in cluster})
        country = ",".join(codes) if all(codes) else ""
        area = precision not in POINT_PRECISIONS
        drawn.append(MapMarker(lat, lon, count, area, len(places), name, country, _around(places)))
    return drawn, found.estimated


def _clusters(spots: list[Spot], zoom: int) -> list[list[Spot]]:
    """Each spot joins an earlier one within reach, or starts a cluster, so that no two clusters' marks overlap."""
    reach = 360 / 2**zoom / MARKS_ACROSS_A_TILE
    clusters: list[list[Spot]] = []
    near: dict[tuple[float, float], list[list[Spot]]] = defaultdict(list)  # by the cells of a grid
    for spot in spots:
        lat, lon, *_ = spot
        row, column = lat // reach, lon // reach
        for cluster in near[row, column]:
            if abs(cluster[0][0] - lat) < reach and abs(cluster[0][1] - lon) < reach:
                cluster.append(spot)
                break
        else:
            clusters.append([spot])
            for cell in product((row - 1, row, row + 1), (column - 1, column, column + 1)):
                near[cell].append(clusters[-1])
    return _disjoint(clusters) if zoom >= CLOSEST_ZOOM else clusters


def _disjoint(clusters: list[list[Spot]]) -> list[list[Spot]]:
    """Merge clusters whose boxes meet, so that the box of each holds its own events alone."""
    apart: dict[Box, list[Spot]] = {}
    for cluster in clusters:
        box = _around(cluster)
        while other := next(filter(box.meets, apart), None):
            cluster = apart.pop(other) + cluster
            box = _around(cluster)
        apart[box] = cluster
    return list(apart.values())


def _around(points: Sequence[tuple[float, float] | Spot]) -> Box:
    lats, lons = [point[0] for point in points], [point[1] for point in points]
    return Box(min(lats), min(lons), max(lats), max(lons))

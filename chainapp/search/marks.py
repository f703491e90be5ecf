"""The events behind one thing that the map draws, as a value of the filter."""

from typing import NamedTuple

from django.db.models import Q

POINT_PRECISIONS = ("exact", "town", "near")
SHADING = "country"
MARKED = Q(lat__isnull=False, lon__isnull=False) & ~Q(precision="country")
_KINDS = {"point": Q(precision__in=POINT_PRECISIONS), "area": ~Q(precision__in=POINT_PRECISIONS)}


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float

    def holds(self) -> Q:
        return Q(lat__range=(self.south, self.north), lon__range=(self.west, self.east))

    def meets(self, other: "Box") -> bool:
        share_latitudes = self.south <= other.north and other.south <= self.north
        return share_latitudes and self.west <= other.east and other.west <= self.east


def mark_value(box: Box, is_area: bool) -> str:
    return ",".join(["area" if is_area else "point", *map(repr, box)])


def behind(mark: str) -> Q:
    """The condition that an event is drawn as this. Raises ValueError."""
    if mark == SHADING:
        return ~MARKED
    kind, *edges = mark.split(",")
    try:
        return _KINDS[kind] & MARKED & Box(*map(float, edges)).holds()
    except (KeyError, TypeError, ValueError):
        raise ValueError(f"“{mark}” is not a mark of the map. Choose one there.") from None

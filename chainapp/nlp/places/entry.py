"""One place of the index."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from chainapp.events import Place, Precision
from chainapp.nlp.word_lists import read_lists

DATA = Path(__file__).parent / "data"
Kind = Literal["town", "district", "province", "country"]  # a district is an area whose towns are not known
WELL_KNOWN, FAMOUS = 4.6, 5.6  # prominence
_DEPTH = {"country": 0, "province": 1, "district": 2, "town": 3}


def extra_names(section: str) -> dict[str, list[str]]:
    return read_lists(DATA / "names.ini")[section]


class PlaceEntry(NamedTuple):
    name: str
    kind: Kind
    country: str
    province: str  # a GeoNames code, if known
    province_name: str
    lat: float | None
    lon: float | None
    population: int
    is_capital: bool
    is_main_name: bool  # whether it was found by its own name, and not by another spelling

    @property
    def prominence(self) -> float:
        """How likely the name is to mean this place when nothing else is known, in powers of ten."""
        size = math.log10(self.population + 300)
        if self.kind == "country":
            return max(size, 6) + 1.5
        if self.kind == "town":
            return size + 0.7 * self.is_capital - (0 if self.is_main_name else 0.8 if size > 5.3 else 1.5)
        return size - 0.3 - 0.3 * (not self.is_main_name)

    def may_contain(self, other: "PlaceEntry") -> bool:
        if self.country != other.country or _DEPTH[self.kind] >= _DEPTH[other.kind]:
            return False
        return not self.province or self.province == other.province

    def seat_among(self, namesakes: Iterable["PlaceEntry"]) -> "PlaceEntry":
        """The town that a province is named after, which is what the bare name mostly means. Or else itself."""
        if self.kind in {"town", "country"}:
            return self
        smallest = min(self.population / 200, 20_000)
        towns = (town for town in namesakes if town.kind == "town" and self.may_contain(town))
        return next((town for town in towns if town.population > (smallest if town.is_main_name else 50_000)), self)

    def as_place(self) -> Place:
        precision: Precision = "province" if self.kind == "district" else self.kind
        within = (self.province_name,) if self.province_name and self.kind != "province" else ()
        return Place(self.name, within, self.country, self.lat, self.lon, precision)

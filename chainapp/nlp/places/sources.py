"""Countries, provinces and towns, gathered from GeoNames and ISO 3166 for the index."""

import gettext
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from statistics import fmean

import msgspec
import pycountry
from rapidfuzz import fuzz, process

from chainapp.events.comparison import spelling_key
from chainapp.nlp.places.countries import countries, country_name, geonames_file
from chainapp.nlp.places.entry import DATA, Kind, extra_names
from chainapp.nlp.tokens import word_set

_DESIGNATIONS = word_set(
    "state province region department governorate oblast county district prefecture division municipality parish "
    "regional krai voivodeship muhafazat provincia departamento estado wilaya"
)
_PARTICLES = word_set("of the de del du la le al el ad ar as ash an")
_COMPASS = {
    word: words.split()[0]
    for words in (
        *("north northern nord norte", "south southern sud sur", "east eastern est este oriental"),
        *("west western ouest oeste occidental", "upper haut haute alto", "lower bas basse bajo", "far extreme"),
    )
    for word in words.split()
}
_SMALLEST_WITH_ALIASES = 3000  # inhabitants. Below this, other spellings cause more false matches than true ones


@dataclass
class PlaceRecord:
    name: str
    kind: Kind
    country: str
    province: str  # a GeoNames code. A province has its own, or that of the larger one around it
    lat: float | None
    lon: float | None
    population: int
    aliases: set[str] = field(default_factory=set)
    is_capital: bool = False


class _Town(msgspec.Struct):
    name: str
    latitude: float
    longitude: float
    countrycode: str
    population: int
    admin1code: str
    alternatenames: list[str]


def gather() -> list[PlaceRecord]:
    towns = list(_towns())
    by_province, by_country = defaultdict(list), defaultdict(list)
    for town in towns:
        by_province[town.province].append(town)
        by_country[town.country].append(town)
    provinces = list(_provinces(by_province))
    divisions = list(_iso_divisions(provinces, towns))
    return [*_countries(by_country), *provinces, *divisions, *_counties(provinces), *_additions(), *towns]


def _towns() -> Iterator[PlaceRecord]:
    for town in msgspec.json.decode(geonames_file("cities500"), type=dict[str, _Town]).values():
        others = town.alternatenames if town.population >= _SMALLEST_WITH_ALIASES else []
        # The others are airport codes, other scripts, and transliterations from them in lower case.
        aliases = {
            name
            for name in others
            if len(name) > 3 and "A" <= name[0] < "ɐ" and name[0].isupper() and not name.isupper()
        }
        province = f"{town.countrycode}.{town.admin1code}"
        yield PlaceRecord(
            town.name, "town", town.countrycode, province, town.latitude, town.longitude, town.population, aliases
        )


def _middle(towns: list[PlaceRecord]) -> tuple[float | None, float | None]:
    """The town nearest to the mean of all, so that the point lies inside the area whatever its shape."""
    if not towns:
        return None, None
    lat, lon = fmean(town.lat or 0 for town in towns), fmean(town.lon or 0 for town in towns)
    nearest = min(towns, key=lambda town: ((town.lat or 0) - lat) ** 2 + ((town.lon or 0) - lon) ** 2)
    return nearest.lat, nearest.lon


def _translations(domain: str, names: Iterable[str]) -> set[str]:
    catalogues = [
        gettext.translation(domain, pycountry.LOCALES_DIR, [code], fallback=True) for code in ("en", "fr", "es")
    ]
    return {translated for name in names for translated in (name, *(book.gettext(name) for book in catalogues))}


def _countries(towns: dict[str, list[PlaceRecord]]) -> Iterator[PlaceRecord]:
    for code, country in countries().items():
        if not towns[code]:
            continue
        iso = pycountry.countries.get(alpha_2=code)
        names = [getattr(iso, form, "") for form in ("name", "common_name", "official_name")]
        aliases = _translations("iso3166-1", filter(None, names)) | set(extra_names("countries").get(code.lower(), ()))
        capital = country["capital"].strip()
        if seats := [town for town in towns[code] if capital == town.name or capital in town.aliases]:
            max(seats, key=lambda town: town.population).is_capital = True
        yield PlaceRecord(
            country_name(code), "country", code, "", *_middle(towns[code]), country["population"], aliases
        )


def _bare(name: str) -> str:
    """A province's name without the word for its kind: "Borno State" gives Borno."""
    words = name.partition(" [")[0].split()
    while len(words) > 1 and spelling_key(words[-1]) in _DESIGNATIONS:
        words.pop()
    if len(words) > 1 and spelling_key(words[0]) in _DESIGNATIONS and words[-1] != "Columbia":
        words = words[2:] if len(words) > 2 and words[1] in {"of", "de", "del", "du"} else words[1:]
    return " ".join(words)


def _provinces(towns: dict[str, list[PlaceRecord]]) -> Iterator[PlaceRecord]:
    for line in (DATA / "provinces.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        code, name = line.split("\t")
        bare = _bare(name)
        # "Southern Darfur" is also South Darfur.
        aliases = {
            " ".join(_COMPASS.get(word, word) if word.endswith("ern") else word for word in spelling_key(bare).split())
        }
        aliases.update(extra_names("provinces").get(code.lower(), ()))
        if code.startswith("US."):
            aliases.add(code)  # under a key of its own, since IN and OR are states only after a town
        population = sum(town.population for town in towns[code])
        yield PlaceRecord(bare, "province", code[:2], code, *_middle(towns[code]), population, aliases)


def _join_key(name: str) -> str:
    """A key for joining ISO's names to GeoNames', which is the same for "North Kivu" and "Nord-Kivu"."""
    return " ".join(
        sorted(_COMPASS.get(word, word) for word in spelling_key(_bare(name)).split() if word not in _PARTICLES)
    )


def _iso_divisions(provinces: list[PlaceRecord], towns: list[PlaceRecord]) -> Iterator[PlaceRecord]:
    """Adds ISO's names to the provinces that GeoNames has, and yields the rest. The two share no codes."""
    known: dict[str, dict[str, PlaceRecord]] = defaultdict(dict)
    for province in provinces:
        known[province.country][_join_key(province.name)] = province
    namesakes = {(town.country, town.name): town for town in sorted(towns, key=lambda town: town.population)}
    joined: dict[str, PlaceRecord] = {}
    for division in sorted(pycountry.subdivisions, key=lambda division: (bool(division.parent_code), division.code)):
        names = {_bare(name) for name in _translations("iso3166-2", [division.name])}
        country = division.country_code
        matches = [
            process.extractOne(_join_key(name), list(known[country]), scorer=fuzz.ratio) for name in sorted(names)
        ]
        key, similarity, _ = max(filter(None, matches), key=lambda match: match[1], default=("", 0, 0))
        if similarity >= (100 if division.parent_code else 85):
            joined[division.code] = known[country][key]
            joined[division.code].aliases |= names
            continue
        near = namesakes.get((country, _bare(division.name))) or joined.get(division.parent_code)
        code, lat, lon = (near.province, near.lat, near.lon) if near else ("", None, None)
        yield PlaceRecord(_bare(division.name), "district", country, code, lat, lon, 50_000, names)


def _counties(provinces: list[PlaceRecord]) -> Iterator[PlaceRecord]:
    """The counties of the United States. GeoNames' file gives no coordinates, so each takes its state's."""
    states = {province.province: province for province in provinces}
    for county in msgspec.json.decode(geonames_file("us_counties")):
        if county["name"].endswith((" County", " Parish")) and (state := states.get(f"US.{county['state']}")):
            yield PlaceRecord(county["name"], "district", "US", state.province, state.lat, state.lon, 50_000)


def _additions() -> Iterator[PlaceRecord]:
    for country, lat, lon, population, name, *aliases in extra_names("towns").values():
        yield PlaceRecord(name, "town", country, "", float(lat), float(lon), int(population), set(aliases))
    for country, lat, lon, name, *aliases in extra_names("regions").values():
        yield PlaceRecord(name, "district", country, "", float(lat), float(lon), 3_000_000, set(aliases))

"""Places as people type and read them."""

from collections.abc import Sequence

from chainapp.events import Place
from chainapp.events.comparison import spelling_key
from chainapp.nlp.places.context import somewhere_in
from chainapp.nlp.places.countries import country_name
from chainapp.nlp.places.entry import WELL_KNOWN, PlaceEntry
from chainapp.nlp.places.index import named, starting_with

_AREA = " (area)"  # tells a province from the town that it is named after
_MAX_AREAS = 4


def country_code(name: str) -> str | None:
    """The ISO code for a country's name in English, French or Spanish, or for a short form such as DRC."""
    return next((entry.country for entry in named(spelling_key(name)) if entry.kind == "country"), None)


def label(place: Place) -> str:
    """A place in words, such as "Tripoli, North Lebanon, Lebanon", which `resolve` reads back."""
    country = country_name(place.country)
    if place.precision == "country" and place.name == country:
        return country
    name = place.name + _AREA * (place.precision == "province" and not place.within)
    areas = [
        area for area in place.within if spelling_key(area) != spelling_key(name)
    ]  # a capital often names its province
    return ", ".join(filter(None, [name, *areas, country]))


def resolve(wording: str) -> Place | None:
    """Geocode a name with any areas after commas. A name that the index lacks keeps the area that is given."""
    name, *areas = [part.strip() for part in wording.split(",") if spelling_key(part)][: 1 + _MAX_AREAS] or [""]
    is_area, name = name.endswith(_AREA), name.removesuffix(_AREA)
    entries = [entry for entry in named(spelling_key(name)) if not (is_area and entry.kind in {"town", "country"})]
    if entries := _within(entries, areas):
        return entries[0].seat_among(entries).as_place()
    around = resolve(", ".join(areas)) if areas else None
    return around and somewhere_in(around).but(name=name)


def complete(prefix: str, limit: int = 8) -> list[Place]:
    """Places whose name starts so, the most prominent first. After a comma, the start of an area narrows them."""
    name, comma, area = prefix.partition(",")
    key, area = spelling_key(name), spelling_key(area)
    if len(key) < 2:
        return []
    exact = [entry for entry in named(key) if comma or entry.is_main_name or entry.prominence > WELL_KNOWN]
    entries = exact if comma else [*exact[: limit // 2], *starting_with(key, 5 * limit)]
    places = dict.fromkeys(entry.as_place() for entry in entries)
    return [place for place in places if f" {area}" in f" {spelling_key(label(place).partition(',')[2])}"][:limit]


def _within(entries: list[PlaceEntry], areas: Sequence[str]) -> list[PlaceEntry]:
    for key in map(spelling_key, areas):
        # An area that the index does not know rules nothing out.
        senses = (*named(key), *named(f"us {key.replace(' ', '')}"))
        # Florida is a state, whatever villages share its name.
        if senses := tuple(
            area for area in senses if area.kind != "town" or area.prominence > senses[0].prominence - 1
        ):
            entries = [entry for entry in entries if any(_holds(area, entry) for area in senses)]
    return entries


def _holds(area: PlaceEntry, entry: PlaceEntry) -> bool:
    return area.may_contain(entry) or (area.kind == "town" and area.province == entry.province)

"""Places as people type and read them."""

from chainapp.events import Place
from chainapp.places.countries import country_name
from chainapp.places.entry import Entry
from chainapp.places.index import named, starting_with
from chainapp.text.tokens import key_of

_AREA = " (area)"  # tells a province from the town that it is named after


def country_code(name: str) -> str | None:
    """For a name in English, French or Spanish, or a short form such as DRC."""
    return next((entry.country for entry in named(key_of(name)) if entry.kind == "country"), None)


def label(place: Place) -> str:
    """ "Tripoli, North Lebanon, Lebanon", which `resolve` reads back."""
    country = country_name(place.country)
    name = place.name + _AREA * (place.precision == "province")
    parts = [name, *place.within, country if country != place.name or place.precision != "country" else ""]
    return ", ".join(filter(None, parts))


def resolve(wording: str) -> Place | None:
    """A name, then any areas around it after commas. A name that the index lacks keeps the area that is given."""
    name, *areas = [part.strip() for part in wording.split(",") if key_of(part)] or [""]
    is_area, name = name.endswith(_AREA), name.removesuffix(_AREA)
    entries = [
        entry for entry in _within(named(key_of(name)), areas) if not (is_area and entry.kind in {"town", "country"})
    ]
    if entries:
        towns = [entry for entry in entries if entry.kind == "town" and entry.is_main_name]
        is_seat = entries[0].kind != "country" and towns and entries[0].may_contain(towns[0])
        return (towns[0] if is_seat else entries[0]).as_place()
    if not areas or not (around := resolve(", ".join(areas[:4]))):
        return None
    within = () if around.precision == "country" else (around.name, *around.within)
    return around.but(name=name, within=within, precision="near" if around.precision == "town" else around.precision)


def complete(prefix: str, limit: int = 8) -> list[Place]:
    """Places whose name starts so, the most prominent first. After a comma, the start of an area narrows them."""
    name, comma, area = prefix.partition(",")
    key, area = key_of(name), key_of(area)
    if len(key) < 2:
        return []
    exact = [entry for entry in named(key) if comma or entry.prominence > 5]
    entries = exact if comma else (*exact[: limit // 2], *starting_with(key, 5 * limit))
    places = dict.fromkeys(entry.as_place() for entry in entries)
    return [place for place in places if f" {area}" in f" {key_of(label(place).partition(',')[2])}"][:limit]


def _within(entries: tuple[Entry, ...], areas: list[str]) -> list[Entry]:
    fitting = list(entries)
    for key in map(key_of, areas):
        senses = (*named(key), *named(f"us {key.replace(' ', '')}"))
        # An area that the index does not know rules nothing out.
        fitting = [entry for entry in fitting if not senses or any(_holds(area, entry) for area in senses)]
    return fitting


def _holds(area: Entry, entry: Entry) -> bool:
    return area.may_contain(entry) or (area.kind == "town" and area.province == entry.province)

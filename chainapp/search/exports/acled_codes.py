"""ACLED's codes for an event's type, actors and country. The desk's own coded rows come before these defaults."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from chainapp.intake.rows import plain_name
from chainapp.models import CodedRow
from chainapp.nlp.places.countries import countries, country_name
from chainapp.nlp.places.lookup import country_code

_ROWS_CONSULTED = 20_000  # the latest
VIOLENCE, DEMONSTRATIONS = "Political violence", "Demonstrations"
_EVENT_TYPES = {
    "battles": VIOLENCE,
    "explosions/remote violence": VIOLENCE,
    "violence against civilians": VIOLENCE,
    "protests": DEMONSTRATIONS,
    "riots": DEMONSTRATIONS,
    "strategic developments": "Strategic developments",
}
_DISORDER = _EVENT_TYPES | {
    "mob violence": VIOLENCE,
    "excessive force against protesters": f"{VIOLENCE}; {DEMONSTRATIONS}",
    **dict.fromkeys(("attack", "clash"), VIOLENCE),
    **dict.fromkeys(("protest", "riot"), DEMONSTRATIONS),
}
_SPELLINGS = {name.lower(): name for name in ("Explosions/Remote violence", "Remote explosive/landmine/IED")}
_STATE_FORCES = re.compile(r"(?:Military Forces|Police Forces|Government) of (.+?)(?: \(|$)")
_ACTOR_KINDS = {
    "3": re.compile(r"Unidentified Armed Group\b"),
    "4": re.compile(r".*\b(Communal|Ethnic|Tribal|Clan) Militia\b"),
    "5": re.compile(r"Rioters\b"),
    "6": re.compile(r"Protesters\b"),
    "7": re.compile(r"Civilians\b"),
    "8": re.compile(r"Private Security Forces\b"),
}
_REGIONS = {
    "Western Africa": "BJ BF CV CI GM GH GN GW LR ML MR NE NG SN SL TG",
    "Middle Africa": "AO CM CF TD CD CG GQ GA ST",
    "Eastern Africa": "BI KM DJ ER ET KE MG MW MU YT MZ RE RW SC SO SS TZ UG",
    "Southern Africa": "BW SZ LS NA SH ZA ZM ZW",
    "Northern Africa": "DZ EG LY MA SD TN EH",
    "South Asia": "BD BT IN MV NP PK LK",
    "Southeast Asia": "BN KH ID LA MY MM PH SG TH TL VN",
    "Middle East": "BH IR IQ IL JO KW LB OM PS QA SA SY TR AE YE",
    "Caucasus and Central Asia": "AF AM AZ GE KZ KG TJ TM UZ",
    "East Asia": "CN HK JP MO MN KP KR TW",
    "North America": "BM CA MX PM US",
    "Central America": "BZ CR SV GT HN NI PA",
    "Europe": "CY GL",
}
_REGION_OF = {code: region for region, codes in _REGIONS.items() for code in codes.split()}
_OTHER_REGIONS = {"EU": "Europe", "SA": "South America", "NA": "Caribbean", "OC": "Oceania", "AN": "Antarctica"}


def acled_cells(cells: Mapping[str, str]) -> dict[str, str]:
    """A coded row's cells by plain name, if they are in ACLED's form."""
    plain = {plain_name(heading): cell for heading, cell in cells.items()}
    return plain if "eventidcnty" in plain else {}


def spelled(name: str, lineage: Sequence[str]) -> str:
    """One of ACLED's types with its capitals. Any other is as the desk has it."""
    return _SPELLINGS.get(name, name.capitalize()) if lineage[-1] in _EVENT_TYPES else name


def disorder_type(lineage: Sequence[str]) -> str:
    return next((_DISORDER[name] for name in lineage if name in _DISORDER), "")


def interaction(one: str, other: str) -> str:
    """The two actors' kinds as one code: the lower first, and 0 for no second actor."""
    if one.isdigit() and other.isdigit():
        return "".join(sorted((one, other), key=lambda kind: (kind == "0", kind)))
    return "" if not one or one.isdigit() or other.isdigit() else f"{one}-{other}" if other else f"{one} only"


class DeskCodes:
    """What the desk's imported rows say of each country, actor and source."""

    @cached_property
    def _seen(self) -> dict[tuple[str, ...], str]:
        seen: dict[tuple[str, ...], str] = {}
        rows = CodedRow.objects.order_by("-pk").values_list("cells", "event__country")[:_ROWS_CONSULTED]
        for stored, country in rows.iterator(500):
            cells = acled_cells(stored)
            found: dict[tuple[str, ...], str] = {(name, country): name for name in ("country", "region") if country}
            found["source", cells.get("source", "")] = "sourcescale"
            for side in "12":
                actor = cells.get(f"actor{side}", "")
                found["actor", actor] = found["actor", actor, country] = f"inter{side}"
            for key, column in found.items():
                if cells.get(column):
                    seen.setdefault(key, cells[column])
        return seen

    def country(self, code: str) -> str:
        return self._seen.get(("country", code)) or country_name(code)

    def region(self, code: str) -> str:
        continent = countries().get(code, {}).get("continentcode", "")
        return self._seen.get(("region", code)) or _REGION_OF.get(code) or _OTHER_REGIONS.get(continent, "")

    def source_scale(self, source: str) -> str:
        return self._seen.get(("source", source), "")

    def actor_kind(self, actor: str, country: str) -> str:
        """ACLED's `inter` code, which is blank if neither the desk's rows nor the actor's name show it."""
        if not actor:
            return "0"
        if known := self._seen.get(("actor", actor, country)):
            return known
        if (state := _STATE_FORCES.match(actor)) and country:
            return "1" if country_code(state[1].removeprefix("the ")) == country else "8"
        named = (kind for kind, pattern in _ACTOR_KINDS.items() if pattern.match(actor))
        return self._seen.get(("actor", actor)) or next(named, "")

"""What a column of a spreadsheet can hold, and the headings that people give each."""

from typing import NamedTuple

from chainapp.events.field import KINDS
from chainapp.intake.rows import FIELD_NAMES

FIELD, NEW_FIELD = "field:", "new:"  # before a field's name, and before the kind of a field to be made
KEEP, IGNORE = "keep", "ignore"
PROBLEM_HEADING = "import_problem"  # the column that is added to the rows that failed


class Use(NamedTuple):
    label: str
    headings: str = ""  # plain names, the likeliest first


# Saved mappings hold these keys, so changing one needs a migration.
OF_THE_ROW = {
    "id": Use("Id", "eventidcnty eventid id incidentid recordid rowid uid ref reference"),
    "text": Use("Text", " ".join([*FIELD_NAMES["text"], "report narrative sourcearticle details resume resumen"])),
    "title": Use("Title", " ".join([*FIELD_NAMES["title"], "sourceheadline"])),
    "url": Use("Web address", " ".join(FIELD_NAMES["url"])),
    "published": Use("Date of the report", "published publishedat publisheddate datepublished publicationdate pubdate "
                     "reportdate datereported"),
    "source": Use("Source", "source sources outlet fuente"),
    "status": Use("Review status"),
}  # fmt: skip
OF_THE_EVENT = {
    "type": Use("Type", "subeventtype subtype type eventtype incidenttype typeofevent typeofincident tipo category"),
    "category": Use("Parent of the type", "eventtype category type"),
    "date": Use("Date, or first day", "eventdate date datestart startdate incidentdate dateofevent dateofincident "
                "fecha when"),
    "date_end": Use("Last day", "dateend enddate"),
    "year": Use("Year"),
    "month": Use("Month"),
    "day": Use("Day"),
    "place": Use("Place", "location place city town village locality lieu lugar where"),
    "area3": Use("Area, third level", "admin3 adm3 subdistrict"),
    "area2": Use("Area, second level", "admin2 adm2 district county"),
    "area1": Use("Area, first level", "admin1 adm1 province state governorate provincia within"),
    "country": Use("Country", "country countrycode countryname pays país pais iso3"),
    "lat": Use("Latitude", "latitude lat latitud"),
    "lon": Use("Longitude", "longitude lon lng long longitud"),
    "precision": Use("Precision of the place", "geoprecision placeprecision"),
    "reported_killed": Use("Killed, where 0 is none reported"),
}  # fmt: skip
OTHERS = {
    **{NEW_FIELD + kind: Use(f"New {kind} field") for kind in ("text", *KINDS)},
    KEEP: Use("Only keep it for ACLED exports"),
    IGNORE: Use("Leave it out"),
}
USES = OF_THE_ROW | OF_THE_EVENT | OTHERS

FIELD_HEADINGS = {
    "killed": "fatalities deaths dead numberkilled totalkilled deathtoll morts tués muertos",
    "wounded": "injured injuries numberinjured numberwounded blessés heridos",
    "perpetrator": "perpetrators",
    "organization": "organisation group armedgroup",
    "target": "targets",
    "victim": "victims",
    "affected": "",
    "weapon": "weapons",
}
KNOWN_HEADINGS = frozenset(
    name for names in (*(use.headings for use in USES.values()), *FIELD_HEADINGS.values()) for name in names.split()
).union(FIELD_HEADINGS, ("year", "month", "day"))


def use_label(use: str) -> str:
    return use.removeprefix(FIELD) if use.startswith(FIELD) else USES[use].label

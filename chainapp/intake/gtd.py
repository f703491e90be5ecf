"""A row of the Global Terrorism Database, as a labelled document."""

import calendar
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

from chainapp.errors import UserError
from chainapp.events import Answers, DateRange, Event, Participant, Place, Precision, Role, Span, Submission
from chainapp.intake.text import document_text, storable
from chainapp.nlp.places.lookup import country_code

# Names are plain: attacktype1_txt is attacktype1txt.
COLUMNS = frozenset({"summary", "iyear", "imonth", "iday"})
_FIELD_COLUMNS = {"place": "city", "participants": "gname", "killed": "nkill", "wounded": "nwound"}
_ROLE_COLUMNS: dict[Role, tuple[str, ...]] = {
    "organization": ("gname", "gname2", "gname3"),
    "target": ("target1", "target2", "target3"),
}
_TYPES = {"bombing/explosion": "bombing", "assassination": "assassination", "hostage taking (kidnapping)": "kidnapping"}
_TYPES_BY_WEAPON = {
    ("armed assault", "firearms"): "shooting",
    ("armed assault", "incendiary"): "arson",
    ("facility/infrastructure attack", "incendiary"): "arson",
}
_UNKNOWN = {"", "unknown", "na", "n/a", "nan", "null", "none", ".", "-"}
_COUNTRIES = {"Bosnia-Herzegovina": "BA", "West Bank and Gaza Strip": "PS"}  # names of its own


def submission_of(row: Mapping[str, Any], default_id: str, labelled: bool) -> Submission:
    text = document_text(str(row["summary"]))
    name = _words(row, "eventid").removesuffix(".0")
    # A spreadsheet saves a long number as 2.015E+11, which no longer tells rows apart.
    submission = Submission(default_id if not name or "e+" in name.lower() else name, text)
    return submission.but(events=(_event(row, text),)) if labelled else submission


def _event(row: Mapping[str, Any], text: str) -> Event:
    attack, weapon = _words(row, "attacktype1txt").lower(), _words(row, "weaptype1txt").lower()
    kind = _TYPES.get(attack) or _TYPES_BY_WEAPON.get((attack, weapon), "attack")
    is_shelling = kind == "bombing" and _words(row, "weapsubtype1txt").lower().startswith("projectile")
    names = ((role, _words(row, column)) for role, columns in _ROLE_COLUMNS.items() for column in columns)
    return Event(
        type="shelling" if is_shelling else kind,
        also=Answers(type=("bombing",) if is_shelling else ()),
        date=_date(row),
        place=_place(row, text),
        participants=tuple(_participant(role, name, text) for role, name in names if name),
        killed=_count(row, "nkill"),
        wounded=_count(row, "nwound"),
        unlabelled=frozenset(field for field, column in _FIELD_COLUMNS.items() if column not in row),
    )


def _words(row: Mapping[str, Any], column: str) -> str:
    value = str(row.get(column)).strip()
    return "" if value.lower() in _UNKNOWN else storable(value)


def _number(row: Mapping[str, Any], column: str) -> float | None:
    written = _words(row, column).replace("−", "-")
    if not written:
        return None
    is_coordinate = column in ("latitude", "longitude")
    if not is_coordinate and re.fullmatch(r"[1-9]\d{0,2}[,.\s]\d{3}", written):
        written = re.sub(r"\D", "", written)  # a thousand and more: no count is given to three decimal places
    with suppress(ValueError):
        if abs(number := float(written.replace(",", "."))) < 1e9:
            return number
    raise UserError(f"Its {column} is {written[:40]!r}, which is not a number.")


def _count(row: Mapping[str, Any], column: str) -> int | None:
    """A toll from a column. A negative number codes unknown, and a fraction is one toll shared among rows."""
    number = _number(row, column)
    return int(number) if number is not None and number >= 0 and number.is_integer() else None


def _date(row: Mapping[str, Any]) -> DateRange | None:
    """A row's date, never from `eventid`, which keeps the date first entered even after a correction."""
    year, month, day = (_count(row, column) for column in ("iyear", "imonth", "iday"))
    try:
        if not year:
            return None
        if not month:
            return DateRange(date(year, 1, 1), date(year, 12, 31))
        return DateRange(date(year, month, day or 1), date(year, month, day or calendar.monthrange(year, month)[1]))
    except ValueError:
        raise UserError(f"Year {year}, month {month}, day {day} is not a date.") from None


def _place(row: Mapping[str, Any], text: str) -> Place | None:
    city, province, country = (_words(row, column) for column in ("city", "provstate", "countrytxt"))
    if not (name := city or province or country):
        return None
    precision: Precision = "town" if city else "province" if province else "country"
    if city and (_count(row, "vicinity") or (_count(row, "specificity") or 1) > 1):
        precision = "near"
    lat, lon = _number(row, "latitude"), _number(row, "longitude")
    if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180:
        lat = lon = None
    within = (province,) if city and province else ()
    code = _COUNTRIES.get(country) or country_code(country)
    return Place(name, within, code, lat, lon, precision, _span(name, text))


def _participant(role: Role, name: str, text: str) -> Participant:
    """A participant, named as in the text if that has the name whole or either half of "Long Name (SHORT)"."""
    forms = list(dict.fromkeys([name, *filter(None, map(str.strip, re.split(r"[()]", name)))]))
    span = next(filter(None, (_span(form, text) for form in forms)), None)
    wording = span.text if span else name
    return Participant(role, wording, span, tuple(form for form in forms if form.lower() != wording.lower()))


def _span(wording: str, text: str) -> Span | None:
    words = wording.split()
    if words[0].lower() not in text.lower():  # spares most of the patterns that would have to be compiled
        return None
    match = re.search(r"(?<!\w)" + r"\s+".join(map(re.escape, words)) + r"(?!\w)", text, re.I)
    return Span.of(text, *match.span()) if match else None

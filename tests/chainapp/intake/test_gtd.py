"""The rows are invented."""

from datetime import date

import pytest

from chainapp.events import DateRange
from tests.chainapp.intake.files import read, workbook
from tests.chainapp.intake.test_rows import as_csv

ROW = {
    "eventid": 201901010001,
    "iyear": 2020,
    "imonth": 2,
    "iday": 11,
    "country_txt": "Colombia",
    "provstate": "Norte de Santander",
    "city": "Tibú",
    "latitude": 8.64,
    "longitude": -72.73,
    "specificity": 1,
    "summary": "02/11/2020: A bomb hit a bridge in Tibú. The BLF claimed it.",
    "attacktype1_txt": "Bombing/Explosion",
    "weaptype1_txt": "Explosives",
    "target1": "Bridge",
    "gname": "Blue Lantern Front (BLF)",
    "nkill": 3,
    "nwound": 0,
}


def event_of(**changes):
    row = ROW | changes
    [submission] = read("gtd.csv", as_csv([row, row.values()]).encode("iso-8859-1"), labelled=True)
    return submission.events[0]


def test_a_name_is_found_in_the_summary_however_it_is_spaced():
    event = event_of(city="San José", summary="A bomb hit a bridge in San\xa0José.")
    assert event.place.span.text == "San\xa0José"


def test_a_row_is_a_labelled_document():
    [submission] = read("gtd.xlsx", workbook(Data=[list(ROW), list(ROW.values())]), labelled=True)
    [event] = submission.events
    assert (submission.id, submission.content, submission.published) == ("201901010001", ROW["summary"], "")
    assert (event.type, event.killed, event.wounded) == ("bombing", 3, 0)
    assert event.date == DateRange(date(2020, 2, 11), date(2020, 2, 11))
    assert (event.place.span.text, event.place.country, event.place.within) == ("Tibú", "CO", ("Norte de Santander",))
    assert [(each.role, each.name) for each in event.participants] == [("organization", "BLF"), ("target", "bridge")]
    assert event == event_of()


def test_a_month_or_day_of_zero_is_unknown():
    assert event_of(iday=0).date == DateRange(date(2020, 2, 1), date(2020, 2, 29))
    assert event_of(imonth=0, iday=0).date == DateRange(date(2020, 1, 1), date(2020, 12, 31))


@pytest.mark.parametrize(("written", "killed"), [("", None), (-99, None), (2.5, None), ("4.0", 4), ("1,200", 1200)])
def test_tolls(written, killed):
    assert event_of(nkill=written).killed == killed


def test_unknown_is_not_a_name():
    event = event_of(gname="Unknown", target1="", city="Unknown")
    assert (event.participants, event.place.name, event.place.precision) == ((), "Norte de Santander", "province")


def test_the_weapon_narrows_the_type():
    assert event_of(attacktype1_txt="Armed Assault", weaptype1_txt="Firearms").type == "shooting"
    assert event_of(attacktype1_txt="Armed Assault", weaptype1_txt="Melee").type == "attack"


def test_rows_without_a_summary_are_counted_and_left_out(caplog):
    rows = [ROW, (ROW | {"summary": ""}).values(), ROW.values()]
    assert [each.events for each in read("gtd.csv", as_csv(rows))] == [None]
    assert "left out 1 of its rows" in caplog.text

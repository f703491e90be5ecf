from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.nlp.dates import find_dates, own_day
from chainapp.nlp.sections import DatedPart, stamped
from chainapp.nlp.tokens import analyse

FRIDAY = date(2024, 5, 17)
MONTHS = {
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
}
days = st.dates(date(1950, 1, 1), date(2060, 12, 31))


def ranges(raw, published=FRIDAY, language="en"):
    return [(found.start, found.end) for found in find_dates(analyse(raw), published, language)]


@given(days, st.sampled_from([str, str.upper]))
def test_every_way_of_writing_a_day_reads_back(day, case):
    french, spanish = (MONTHS[language].split()[day.month - 1] for language in ("fr", "es"))
    for language, written in [
        ("en", f"{day.day} {day:%B %Y}"),
        ("en", f"{day:%A, %b}. {day.day}, {day.year}"),
        ("en", f"{day:%m/%d/%Y}"),
        ("en", f"{day:%d.%m.%Y}"),
        ("en", day.isoformat()),
        ("fr", day.isoformat()),
        ("fr", f"{day.day} {french}\n{day.year}"),
        ("fr", f"{day:%d/%m/%Y}"),
        ("es", f"{day.day} de {spanish} de {day.year}"),
        ("es", f"{day:%d-%m-%Y}"),
    ]:
        assert ranges(case(f"It happened on {written}, they said."), None, language) == [(day, day)], written


@given(days, st.integers(0, 6))
def test_a_weekday_is_the_latest_such_day(today, back):
    day = date.fromordinal(today.toordinal() - back)
    assert ranges(f"It happened on {day:%A}.", today) == [(day, day)]


@pytest.mark.parametrize(
    ("language", "written", "start", "end"),
    [
        ("en", "last month", "2024-04-01", "2024-04-30"),
        ("en", "earlier this week", "2024-05-13", "2024-05-17"),
        ("en", "over the weekend", "2024-05-11", "2024-05-12"),
        ("en", "since Monday", "2024-05-13", "2024-05-17"),
        ("en", "overnight", "2024-05-16", "2024-05-17"),
        ("en", "on Tuesday last week", "2024-05-07", "2024-05-07"),
        ("en", "from 28 February to 2 March 2023", "2023-02-28", "2023-03-02"),
        ("en", "yesterday, 16 May", "2024-05-16", "2024-05-16"),
        ("en", "on 04/12/2024 or so", "2024-04-12", "2024-04-12"),
        ("en", "on 12/04/2024 or so", "2024-04-12", "2024-04-12"),
        ("en", "on 29 February", "2024-02-29", "2024-02-29"),
        ("fr", "dans la nuit de lundi à mardi", "2024-05-13", "2024-05-14"),
        ("fr", "il y a deux semaines", "2024-04-29", "2024-05-05"),
        ("fr", "vendredi dernier", "2024-05-10", "2024-05-10"),
        ("es", "del 3 al 5 de mayo", "2024-05-03", "2024-05-05"),
        ("es", "el año pasado", "2023-01-01", "2023-12-31"),
    ],
)
def test_a_period_stays_a_period(language, written, start, end):
    assert ranges(f"X {written}.", language=language) == [(date.fromisoformat(start), date.fromisoformat(end))]


@pytest.mark.parametrize("raw", ["They may march on 31 February.", "It was 99/99/2024.", "Version 1.2.3 scored 3-1."])
def test_what_is_no_day_is_no_date(raw):
    assert ranges(raw) == []


@pytest.mark.parametrize(
    "head",
    [
        "LIMA, 4 MAR 24 (EFE) -- ",
        "LIMA, March 4, 2024 (Wire) - ",
        "Published 4 March 2024\n\n",
        "Lima, le 4 mars 2024\n",
    ],
)
def test_a_dateline_gives_the_writers_day_and_dates_nothing(head):
    raw = f"{head}It happened yesterday."
    assert own_day(analyse(raw), None) == date(2024, 3, 4)
    assert ranges(raw, None) == [(date(2024, 3, 3), date(2024, 3, 3))]


def test_each_part_of_a_stamped_text_counts_from_its_own_day():
    inner = stamped([DatedPart("2024-03-05", "Today."), DatedPart("2024-03-07T10:00:00", "Today.")], "2024-03-05")
    parts = [DatedPart("2024-03-05", inner), DatedPart("2024-03-05", "Today."), DatedPart("", "Today.")]
    found = find_dates(analyse(stamped(parts, "2024-03-18")), date(2024, 3, 18), "en")
    assert [when.end.day for when in found] == [5, 7, 5]

from datetime import date, timedelta

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from chainapp.errors import UserError
from chainapp.events import DateRange
from chainapp.events.wording import date_words
from chainapp.review.correcting.typed import typed_coordinates, typed_date, typed_toll

TODAY = date(2024, 3, 5)
days = st.dates(date(1950, 1, 1), date(2040, 1, 1))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("2024-03-04", "4 Mar 2024"),
        ("March 4, 2024", "4 Mar 2024"),
        ("4 MARS 2024", "4 Mar 2024"),
        ("25/12/2023", "25 Dec 2023"),
        ("12/25/2023", "25 Dec 2023"),
        ("yesterday", "4 Mar 2024"),
        ("Monday", "4 Mar 2024"),
        ("Monday night", "4 Mar 2024"),
        ("2 feb", "2 Feb 2024"),
        ("28 Dec", "28 Dec 2023"),
        ("last April", "April 2023"),
        ("8 March 2023", "8 Mar 2023"),
        ("2024-02", "February 2024"),
        ("feb 2024", "February 2024"),
        ("2023", "2023"),
        ("1 to 3 March", "1 Mar 2024 – 3 Mar 2024"),
        ("2024-03-01..2024-03-03", "1 Mar 2024 – 3 Mar 2024"),
        ("28 Dec to 2 Jan 2020", "28 Dec 2019 – 2 Jan 2020"),
        ("before 4 March", "on or before 3 Mar 2024"),
        ("by 2024-02", "on or before 29 Feb 2024"),
    ],
)
def test_dates_are_read_as_people_type_them(typed, words):
    assert date_words(typed_date(typed, TODAY)) == words


@pytest.mark.parametrize(
    "typed", ["04/03/2024", "31 February 2024", "2024-13-01", "soon", "after 4 March", "2024 to 2023"]
)
def test_a_date_that_is_ambiguous_or_impossible_is_refused(typed):
    with pytest.raises(UserError):
        typed_date(typed, TODAY)


def test_a_weekday_is_not_guessed_in_a_document_with_no_date():
    with pytest.raises(UserError, match="no date to count from"):
        typed_date("Monday", None)


@given(st.none() | days, days, st.none() | days)
def test_a_date_reads_back_as_it_is_shown(start, end, today):
    shown = DateRange(start and min(start, end), end)
    assert typed_date(date_words(shown), today) == shown


@pytest.mark.parametrize(
    ("typed", "count"),
    [("0", 0), ("none", 0), ("", None), ("?", None), ("1,200", 1200), ("twenty-one", 21), ("At least three people", 3)],
)
def test_unknown_is_not_zero(typed, count):
    assert typed_toll(typed) == count


@pytest.mark.parametrize(
    "typed", ["-1", "2.5", "3-5", "3 or four", "many", "9" * 30, "3m", "1o", "3rd", "3 lakh", "5 per cent"]
)
def test_what_is_not_one_count_is_refused(typed):
    with pytest.raises(UserError):
        typed_toll(typed)


def test_coordinates():
    assert typed_coordinates("12.5 S, 77° W") == typed_coordinates("-12.5 -77") == (-12.5, -77)
    with pytest.raises(UserError):
        typed_coordinates("91, 0")


@pytest.mark.parametrize(("typed", "count"), [("3k", 3000), ("3 K", 3000), ("1.5k people", 1500), ("3 kids", 3)])
def test_k_is_a_thousand(typed, count):
    assert typed_toll(typed) == count


@pytest.mark.parametrize("typed", ["8 March", "April", "1 to 8 March", "before 8 March", "28 Feb to 8 March"])
def test_a_date_soon_after_the_report_is_not_moved_back_a_year(typed):
    with pytest.raises(UserError, match="Give the year: 2024 or 2023"):
        typed_date(typed, TODAY)


@given(days, st.integers(-170, 170))
def test_a_day_with_no_year_is_the_nearest_one_or_is_refused(today, ahead):
    day = today + timedelta(ahead)
    assume((day.month, day.day) != (2, 29))
    if ahead <= 1:
        assert typed_date(f"{day.day} {day:%B}", today).end == day
    else:
        with pytest.raises(UserError, match="Give the year"):
            typed_date(f"{day.day} {day:%B}", today)

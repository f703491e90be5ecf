from contextlib import suppress
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.errors import UserError
from chainapp.intake.published import iso_published, published_in


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-03-04T23:30:00-05:00", "2024-03-04T23:30:00-05:00"),
        ("Mon, 04 Mar 2024 23:30:00 -0500", "2024-03-04T23:30:00-05:00"),
        ("Mon, 04 Mar 2024 23:30:00 EST", "2024-03-04T23:30:00-05:00"),
        ("mar, 5 mar 2024 23:30:00 +0100", "2024-03-05T23:30:00+01:00"),
        ("2024/03/04", "2024-03-04"),
        ("04.03.2024", "2024-03-04"),
        ("March 4th, 2024", "2024-03-04"),
        ("4 de marzo de 2024", "2024-03-04"),
        ("1er août 2024", "2024-08-01"),
        (1709575200000, "2024-03-04T18:00:00"),
        (45376, "2024-03-25"),
        ("2567-02-29T10:00:00+07:00", "2024-02-29T10:00:00+07:00"),
        ("Tue, 05 Mar 2567 10:00:00 +0700", "2024-03-05T10:00:00+07:00"),
        ("Mar 5, 2024", "2024-03-05"),
        ("Tue, 03/05/2024 - 10:00", "2024-03-05T10:00:00"),
        (None, ""),
    ],
)
def test_spellings(written, expected):
    assert iso_published(written) == expected


@pytest.mark.parametrize(
    "written", ["03/04/2024", "March 2024", "yesterday", "2024-02-30", "2024-13-01", "4 March", "1402-12-15"]
)
def test_nothing_is_guessed(written):
    with pytest.raises(UserError, match="2024-03-04"):
        iso_published(written)


@given(st.dates(date(1970, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y/%m/%d", "%d.%m.%Y"]))
def test_any_day_is_read_back(day, form):
    assert iso_published(day.strftime(form)) == day.isoformat()


@given(st.text("0123456789/-.:+ TZ", min_size=1).filter(str.strip))
def test_the_result_is_a_date_or_a_refusal(written):
    with suppress(UserError):
        assert datetime.fromisoformat(iso_published(written))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Situation report\nDate: 5 March 2024\nRebels attacked yesterday.", "2024-03-05"),
        ("Publié le 5 mars 2024, mis à jour le 9 mars 2024", "2024-03-05"),
        ("Last updated: 9 March 2024", ""),
        ("Rebels attacked on 4 March 2024", ""),
        ("Police issued a warning on 1 March 2024.", ""),
    ],
)
def test_the_date_at_the_head_of_a_report(text, expected):
    assert published_in(text) == expected


@given(st.dates(date(2000, 1, 1), date(2060, 1, 1)), st.sampled_from(["%a, %m/%d/%Y - 10:00", "%A %d/%m/%Y"]))
def test_a_weekday_settles_the_order_or_nothing_is_guessed(day, form):
    swapped = date(day.year, day.day, day.month) if day.day <= 12 else day
    if swapped != day and swapped.weekday() == day.weekday():
        with pytest.raises(UserError, match="could come first"):
            iso_published(day.strftime(form))
    else:
        assert iso_published(day.strftime(form))[:10] == day.isoformat()

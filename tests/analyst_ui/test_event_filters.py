from datetime import date

import pytest
from django.utils.html import strip_tags

from analyst_ui.templatetags.events import toll, tolls, when, where
from chainapp.events import DateRange, Event, Place


@pytest.mark.parametrize(
    ("start", "end", "shown"),
    [
        (date(2024, 2, 1), date(2024, 2, 1), "1 Feb 2024 day"),
        (date(2024, 2, 1), date(2024, 2, 29), "February 2024 month"),
        (date(2024, 2, 1), date(2024, 2, 28), "1 Feb 2024 – 28 Feb 2024 28 days"),
        (date(2024, 1, 1), date(2024, 12, 31), "2024 year"),
        (None, date(2024, 2, 1), "on or before 1 Feb 2024"),
    ],
)
def test_a_date_shows_its_precision(start, end, shown):
    assert strip_tags(when(DateRange(start, end))) == shown


def test_a_place_shows_its_precision():
    assert strip_tags(where(Place("Mali", country="ML", precision="country"))) == "Mali country"
    assert strip_tags(where(Place("Gao", ("Gao",), "ML", precision="town"))) == "Gao, Mali town"
    assert strip_tags(where(Place("<b>"))) == "&lt;b&gt; not located"


def test_unknown_is_not_zero():
    assert (toll(0), strip_tags(toll(None)), tolls(Event("riot", killed=0))) == ("0", "unknown", "0 killed")

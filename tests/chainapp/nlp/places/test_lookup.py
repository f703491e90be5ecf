import pytest
from hypothesis import given
from hypothesis import strategies as st

from chainapp.nlp.places.lookup import complete, country_code, label, resolve


@pytest.mark.parametrize(
    ("typed", "country", "within", "precision"),
    [
        ("Tripoli, Lebanon", "LB", ("North Lebanon",), "town"),
        ("tripoli", "LY", ("Tripoli",), "town"),
        ("Paris, TX", "US", ("Texas",), "town"),
        ("Sfax, Tunisie", "TN", ("Sfax",), "town"),
        ("Nord-Kivu", "CD", (), "province"),
        ("Niger", "NE", (), "country"),
        ("Bell, Florida", "US", ("Florida",), "province"),
        ("Zorvandeh, Mopti, Mali", "ML", ("Mopti",), "near"),
    ],
)
def test_a_typed_place_is_found_inside_the_areas_given(typed, country, within, precision):
    place = resolve(typed)
    assert (place.country, place.within, place.precision) == (country, within, precision)
    assert place.lat is not None


@pytest.mark.parametrize("prefix", ["trip", "kan", "san sal", "georgia", "Bogotá"])
def test_every_completion_reads_back_as_itself(prefix):
    places = complete(prefix)
    assert places
    for place in places:
        again = resolve(label(place))
        assert (again.name, again.country, again.precision) == (place.name, place.country, place.precision)


def test_an_area_after_the_comma_narrows_completions():
    assert [label(place) for place in complete("tripoli, leb")] == ["Tripoli, North Lebanon, Lebanon"]


@given(st.text(max_size=30))
def test_anything_may_be_typed(typed):
    assert len(complete(typed, limit=3)) <= 3
    assert (place := resolve(typed)) is None or place.name


def test_countries_have_many_names():
    assert [country_code(name) for name in ("DRC", "Russie", "Turkey", "Atlantis")] == ["CD", "RU", "TR", None]

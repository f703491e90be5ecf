import pytest

from chainapp.nlp.places.mentions import find_places
from chainapp.nlp.tokens import analyse


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Officers in Akron met Ernest Jasper. They said Jasper had seen a black Honda.", ["Akron"]),
        ("It began in the 500 block of West Erie, Chicago police said.", ["Chicago"]),
        ("Deputies in Cabarrus County called the Department of Recreation.", ["Cabarrus County"]),
        ("A Singapore-bound flight landed in Bangkok with an NGO team.", ["Bangkok"]),
        ("A STATE OF SIEGE WAS DECLARED IN A RESIDENTIAL AREA IN NORTHERN BOGOTA.", ["Bogotá"]),
        ("THEY HAVE PERSECUTED US IN THE PAST, HE SAID IN MEDELLIN.", ["Medellín"]),
        ("SAN SALVADOR, 31 OCT 89 (RADIO CADENA SONORA) -- A BOMB EXPLODED.", ["San Salvador"]),
    ],
)
def test_surnames_streets_and_everyday_words_are_not_places(text, names):
    assert [mention.place.name for mention in find_places(analyse(text), "en")] == names


def test_every_town_of_a_list_is_a_site():
    mentions = find_places(analyse("Pylons fell in Guazapa, Apopa and Soyapango."), "en")
    assert [mention.role for mention in mentions] == ["site"] * 3

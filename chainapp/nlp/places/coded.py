"""Places that coders gave with coordinates, and that the index would not have found."""

from chainapp.events import Place
from chainapp.events.comparison import NEARBY_KM, is_area, kilometres, spelling_key
from chainapp.nlp.places.entry import FAMOUS
from chainapp.nlp.places.index import named
from chainapp.nlp.places.mentions import find_places
from chainapp.nlp.tokens import analyse
from chainapp.nlp.word_lists import is_english_word


def is_unlisted(place: Place, text: str, language: str | None) -> bool:
    """Whether a label's place, which has no span, is worth remembering under its name.

    The text has to name it, and the index to miss it. A common word or a famous name would mislead in other texts.
    """
    key = spelling_key(place.name)
    if place.span or place.lat is None or is_area(place) or len(key) < 4 or f" {key} " not in f" {spelling_key(text)} ":
        return False
    if all(map(is_english_word, key.split())) or any(entry.prominence > FAMOUS for entry in named(key)):
        return False
    found = (one.place for one in find_places(analyse(text), language) if spelling_key(one.place.name) == key)
    return not any(other.precision == "town" and kilometres(other, place) <= NEARBY_KM for other in found)

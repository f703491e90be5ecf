"""The places that a text mentions, each resolved in the light of the others."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from chainapp.events import Place
from chainapp.events.comparison import spelling_key
from chainapp.nlp.places.context import Context
from chainapp.nlp.places.entry import FAMOUS, WELL_KNOWN, PlaceEntry
from chainapp.nlp.places.index import named
from chainapp.nlp.places.spots import Spot
from chainapp.nlp.places.vocabulary import looks_ordinary
from chainapp.nlp.tokens import Text
from chainapp.nlp.word_lists import is_english_word
from chainapp.nlp.wording import Wording

Role = Literal["dateline", "site", "qualifier", "other"]
_LONGEST_ALIAS = 6  # tokens
_INITIALS = frozenset({"us", "u.s", "uk", "u.k"})
_LARGE = 5.4  # prominence
_CERTAIN, _ENOUGH, _ENOUGH_WITHOUT_CAPITALS = 8.0, 4.8, 5.4  # evidence, on the scale of prominence


@dataclass(frozen=True)
class PlaceMention:
    place: Place
    tokens: range
    role: Role  # a site follows "in" or "near"; a qualifier is the Lebanon of "Tripoli, Lebanon"
    score: float  # how sure it is that these words name a place, from 0 to 1
    is_qualified: bool = False
    is_town: bool = True  # or something smaller. A hamlet that the index lacks is one, however roughly it is placed


def find_places(
    text: Text, language: str | None = None, aliases: Mapping[str, Place] | None = None
) -> list[PlaceMention]:
    """A text's places, in reading order. `aliases` are what analysts meant by a wording, by its `spelling_key`."""
    mentions = _read(text, language)[1]
    return _with_aliases(text, mentions, aliases) if aliases else mentions


def locate(text: Text, tokens: range, language: str | None = None) -> Place:
    """The place meant by words that an extractor chose, whether or not they look like a place."""
    context, key = _read(text, language)[0], spelling_key(text.span(tokens.start, tokens.stop).text)
    spot = Spot(tokens, key, named(key), tokens, "at")
    return context.place_of(spot, context.choose(spot))


@lru_cache(maxsize=2)
def _read(text: Text, language: str | None) -> tuple[Context, list[PlaceMention]]:
    context, mentions = Context(Wording(text, language)), []
    for spot in context.spots:
        entry = context.choose(spot)
        if score := _score(context, spot, entry):
            is_qualified = spot.tokens.start in context.outer
            is_town = entry.kind == "town" if entry else spot.designation != "provinces"
            place, role = context.place_of(spot, entry), _role(context, spot)
            mentions.append(PlaceMention(place, spot.tokens, role, score, is_qualified, is_town))
    return context, mentions


def _role(context: Context, spot: Spot) -> Role:
    dateline = context.dateline
    if dateline and (spot is dateline or spot is context.outer.get(dateline.tokens.start)):
        return "dateline"
    if spot.tokens.start in context.qualifiers:
        return "qualifier"
    return "site" if spot.is_located and not is_nationality(context.wording, spot.tokens) else "other"


def is_nationality(wording: Wording, tokens: range) -> bool:
    """Whether the words are a country's initials that say whose something is: "two U.S. missionaries"."""
    text = wording.text
    is_initials = wording.language == "en" and "".join(text.words[tokens.start : tokens.stop]) in _INITIALS
    following = text.word(tokens.stop + (text.word(tokens.stop) == "."))
    return is_initials and following.isalpha() and following not in wording.phrases("function words")


def _score(context: Context, spot: Spot, entry: PlaceEntry | None) -> float:
    if spot is context.dateline:
        return 1.0
    if context.text.starts[spot.tokens.start] in context.agency and not context.is_tied(spot):
        return 0
    is_cased = context.text.is_cased_at(spot.tokens.start)
    if not entry:
        return _score_of_unknown(context, spot, is_cased)
    backing = context.backing(spot, entry.country)
    is_local = backing >= 0.9
    if spot.is_doubtful:
        is_notable = entry.prominence > WELL_KNOWN
        if is_cased:
            is_insisted = entry.prominence > FAMOUS if spot.is_embedded else is_notable or backing >= 0.3
        else:
            ends_a_heading = (
                context.text.cased and spot.reach.stop == context.text.sentence_around(spot.reach.start).stop
            )
            is_insisted = entry.kind == "country" or (
                is_notable and (ends_a_heading or (bool(spot.designation) and is_local))
            )
        is_named = is_cased and bool(spot.cue) and not spot.is_embedded and entry.prominence > _LARGE  # "of Nice"
        return 0.6 * (is_named or (spot.is_located and is_insisted))
    evidence = entry.prominence + 2.5 * context.is_tied(spot) + is_local + _wording_evidence(context, spot, entry)
    return min(evidence / _CERTAIN, 1) * (evidence >= (_ENOUGH if is_cased else _ENOUGH_WITHOUT_CAPITALS))


def _score_of_unknown(context: Context, spot: Spot, is_cased: bool) -> float:
    is_english = context.wording.language == "en"
    if spot.is_doubtful or (is_english and not is_cased and is_english_word(spot.key)):
        return 0
    if context.is_tied(spot) or spot.designation:
        return 0.8
    if spot.cue == "near":
        return 0.7 if is_cased else 0.4
    is_plainly_in = is_english and context.text.word(spot.tokens.start - 1) == "in" and len(spot.key) > 4
    return 0.4 * spot.is_located if is_cased else 0.3 * is_plainly_in


def _wording_evidence(context: Context, spot: Spot, entry: PlaceEntry) -> float:
    text = context.text
    is_cased = text.is_cased_at(spot.tokens.start)
    following = text.word(spot.reach.stop)
    is_closed = not following.isalpha() or following in context.wording.phrases("function words")
    evidence = (1.5 if spot.is_located else 0.5 if spot.cue else 0) + 0.7 * (" " in spot.key)
    evidence += 1.0 * (bool(spot.cue) and is_closed and (entry.is_main_name or not is_cased))
    evidence += 0.7 * context.wording.starts("forces", spot.reach.stop)  # "Saginaw police"
    is_minor = entry.kind != "country" and entry.prominence < FAMOUS
    evidence -= 2.0 * (is_minor and not spot.is_located and context.is_abroad(spot, entry))  # "a black Honda"
    if is_cased:
        return evidence + 0.9 * (spot.tokens.start != text.sentence_around(spot.tokens.start).start)
    evidence -= 1.0 * (
        entry.kind == "town" and not (spot.cue or is_closed or " " in spot.key or text.cased)
    )  # a given name?
    is_obscure = entry.prominence < FAMOUS
    is_ordinary = looks_ordinary(spot.key) or (context.wording.language == "en" and is_english_word(spot.key))
    return evidence - is_obscure * (1.5 * is_ordinary + 0.7 * (len(spot.key) < 5))


def _with_aliases(text: Text, mentions: list[PlaceMention], aliases: Mapping[str, Place]) -> list[PlaceMention]:
    """What analysts meant by a wording replaces the index's guess, unless the text itself says where it is."""
    starting = {mention.tokens.start: mention for mention in mentions}
    found, index = [], 0
    while index < len(text.words):
        if chosen := _preferred(starting.get(index), _alias_at(text, index, aliases)):
            found.append(chosen)
        index = chosen.tokens.stop if chosen else index + 1
    return found


def _preferred(guessed: PlaceMention | None, taught: PlaceMention | None) -> PlaceMention | None:
    if not (guessed and taught):
        return guessed or taught
    if guessed.tokens != taught.tokens:
        return max(guessed, taught, key=lambda mention: len(mention.tokens))
    is_overruled = guessed.is_qualified and guessed.place.country != taught.place.country
    is_stated = (
        guessed.is_qualified and guessed.place.precision == "town" and guessed.place.within != taught.place.within
    )
    return guessed if is_overruled or is_stated else replace(guessed, place=taught.place, score=1.0)


def _alias_at(text: Text, first: int, aliases: Mapping[str, Place]) -> PlaceMention | None:
    key, found = "", None
    if not text.words[first].isalnum():
        return None
    for index in range(first, min(first + _LONGEST_ALIAS, len(text.words))):
        if text.words[index].isalnum() and (key := f"{key} {text.words[index]}".lstrip()) in aliases:
            found = PlaceMention(
                aliases[key].but(span=text.span(first, index + 1)), range(first, index + 1), "site", 1.0
            )
    return found

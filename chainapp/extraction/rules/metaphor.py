"""The marks of a figure of speech in the words around a trigger."""

from chainapp.extraction.rules.grammar import is_passive
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import CIVIL
from chainapp.nlp.places.vocabulary import never_names

CONCRETE = ("people", "assailants", "things", "forces", "weapons")
_TRADES = ("ist", "ian", "man", "men", "iste", "ista", "eur", "dor")  # endings of words for people


def is_figurative(reading: RuleContext, hit: Hit) -> bool:
    """Whether its subject or object is something that cannot burn or bleed: "prices exploded"."""
    first, stop = hit.tokens.start, hit.tokens.stop
    subject = reading.skip_back(first, "adverbs", "passive")
    if hit.type in CIVIL:
        has_object = reading.starts("figurative", reading.skip(stop, "articles"))  # "struck a deal"
        return (hit.is_weak and hit.kind == "verb" and has_object) or reading.precedes("not events after", first)
    is_wordy = (
        hit.type in {"attack", "clash"} and hit.kind == "verb" and (hit.type == "clash" or not is_passive(reading, hit))
    )
    if reading.precedes("not events after", first) or (is_wordy and reading.precedes("prominent", subject)):
        return True
    if hit.kind == "verb" and _has_figurative_head(reading, subject):
        return True
    window = reading.around(range(subject, stop), 2 if hit.kind == "verb" else 1, 5)
    return any(_is_argument(reading, noun, hit) for noun in reading.found("figurative", window))


def _has_figurative_head(reading: RuleContext, verb: int) -> bool:
    """As in "sales of bicycles exploded", where the noun before the verb is not its subject."""
    opening = reading.text.sentence_around(verb).start
    head = reading.skip(opening, "articles")
    head += head > opening and not reading.starts_any(head, "figurative", *CONCRETE)  # an adjective
    stop = reading.end_of("figurative", head)
    rest = range(stop, verb)
    is_plain = len(rest) <= 6 and not reading.has_any(rest, "clause", "speech", "assailants", "weapons", "people")
    return head < stop <= verb and reading.starts_any(stop, "of", "at") and is_plain


def _is_argument(reading: RuleContext, noun: range, hit: Hit) -> bool:
    between = range(hit.tokens.stop, noun.start)
    is_blocked = reading.has_any(between, "things", "people", "clause") or reading.sites(between)
    is_modifier = reading.starts_any(noun.stop, *CONCRETE)  # "government troops"
    is_attached = reading.precedes("of", reading.skip_back(noun.start, "definite")) and noun.start < hit.tokens.start
    return noun.start not in hit.tokens and not (is_blocked or is_modifier or is_attached)


def has_abstract_object(reading: RuleContext, hit: Hit) -> bool:
    """As in "shelled peas" and "une explosion d'idées"."""
    stop = hit.tokens.stop
    is_personal = reading.language == "es" and reading.text.word(stop) in {"a", "al"}
    if hit.type in CIVIL or is_personal or (hit.kind == "noun" and not reading.starts("of", stop)):
        return False
    return _is_abstract(reading, hit, reading.skip(stop, "of", "articles", "definite"), 2)


def has_abstract_complement(reading: RuleContext, hit: Hit) -> bool:
    """As in "a riot of colour" and "bombarded with leaflets"."""
    link = reading.text.word(hit.tokens.stop)
    if hit.kind == "noun":
        is_bare = not reading.starts_any(hit.tokens.stop + 1, "articles", "definite")
        is_linked = link == "of" and is_bare and hit.type not in CIVIL - {"riot"}
    else:
        is_linked = link in {"with", "by"} and hit.type in {"attack", "shelling"} and not hit.is_weak
    return is_linked and _is_abstract(reading, hit, reading.skip(hit.tokens.stop + 1, "articles", "definite"), 5)


def _is_abstract(reading: RuleContext, hit: Hit, first: int, length: int) -> bool:
    """Whether the phrase that starts here has only everyday words that no list knows."""
    word = reading.text.word(first)
    phrase = range(first, min(first + length, reading.text.sentence_around(hit.tokens.start).stop))
    if not phrase or not word.isalpha() or word in never_names(reading.language):
        return False
    ends = ("at", "near", "clause", "harm", "passive", "adverbs")
    stop = next((index for index in phrase if reading.starts_any(index, *ends)), phrase.stop)
    phrase = range(first, stop)
    names = (index for index in phrase if reading.text.words[index] not in never_names(reading.language))
    is_named = reading.text.is_cased_at(first) and any(map(reading.text.capitalised, names))
    is_known = reading.has_any(phrase, *CONCRETE) or any(hit.type in types for _, types in reading.signs.within(phrase))
    is_known |= any(reading.text.words[index].removesuffix("s").endswith(_TRADES) for index in phrase)
    return not (is_named or is_known or reading.places.within(phrase))


def has_unlikely_agent(reading: RuleContext, hit: Hit) -> bool:
    """As in "ambushed by reporters" and "asesinado por la prensa"."""
    if hit.type in CIVIL or not reading.starts("by", hit.tokens.stop):
        return False
    agent = reading.skip(hit.tokens.stop + 1, "articles", "definite")
    noun = max(reading.end_of(name, agent) for name in ("figurative", "questioners"))
    return noun > agent and not reading.starts_any(noun, *CONCRETE)


def is_said_of_something(reading: RuleContext, hit: Hit) -> bool:
    """As in "the visit was a car crash", but not "there was a car crash" or "police said it was an ambush"."""
    first = hit.tokens.start
    if hit.kind != "noun" or not (reading.precedes("indefinite", first) and reading.precedes("passive", first - 1)):
        return False
    subject = reading.around(range(first - 2, first - 2), 3, 0)
    return reading.starts("often figurative", first) and not reading.has("occurrence", subject)

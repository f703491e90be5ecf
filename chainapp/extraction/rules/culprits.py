"""The person whom a report names as the culprit, which it mostly does far from any trigger."""

from collections import Counter
from collections.abc import Iterator

from chainapp.extraction.rules.names import person_at
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.stories import Story

_REACH = 12  # tokens between a word such as "gunman" and the name
_SENTENCES_READ = 60
_LONGEST_ASIDE = 12  # tokens
_ENOUGH = 2


def culprit_of(reading: RuleContext, story: Story) -> range | None:
    """Each mention of a person, in full or by surname, may speak for or against them."""
    text = reading.text
    if not text.cased:
        return None
    opening = story.previous if story.previous and story.previous.type == "arrest" else story
    first = text.sentence_of[opening.clauses[0].tokens.start]
    last = min(text.sentence_of[story.clauses[-1].tokens.start] + 1, first + _SENTENCES_READ, len(text.sentences) - 1)
    suspicion = Counter[range]()
    for person, mention in _mentions(reading, range(text.sentences[first].start, text.sentences[last].stop)):
        suspicion[person] += _evidence(reading, mention)
    return next((person for person, points in suspicion.most_common(1) if points >= _ENOUGH), None)


def _mentions(reading: RuleContext, tokens: range) -> Iterator[tuple[range, range]]:
    """Where each person was first named in full, and where they are mentioned. A family shares its surname."""
    text, done = reading.text, 0
    by_name: dict[tuple[str, ...], range] = {}
    for index in filter(text.capitalised, tokens):
        if index < done:
            continue
        if name := person_at(reading, index):
            done, surname = name.stop, text.words[name[-1]]
            person = by_name.setdefault((text.words[index], surname), name)
            by_name.setdefault((surname,), person)
            yield person, name
        elif (text.words[index],) in by_name:
            yield by_name[text.words[index],], range(index, index + 1)


def _evidence(reading: RuleContext, name: range) -> int:
    opening, verb = _before_description(reading, name.start), _after_aside(reading, name.stop)
    if reading.starts("speech", verb) or reading.precedes(
        "officials", name.start - (reading.text.word(name.start - 1) == ".")
    ):
        return -1
    is_accused = reading.precedes("accused", opening) and not reading.is_passive(opening - 1)
    return 3 * _is_introduced(reading, opening) + 2 * is_accused + _evidence_of_predicate(reading, verb)


def _is_introduced(reading: RuleContext, opening: int) -> bool:
    """As in "the gunman, identified by police as Al Doe" and "the suspect, 29-year-old Al Doe"."""
    nouns = reading.found("culprit", range(reading.around(range(opening, opening), _REACH, 0).start, opening))
    if not nouns:
        return False
    between = range(nouns[-1].stop, opening)
    is_linked = reading.text.words[between.start : opening] in ([], [","]) or reading.precedes("naming", opening)
    return is_linked and not reading.has_any(between, "killing", "shot", "wounding", "anybody")


def _evidence_of_predicate(reading: RuleContext, first: int) -> int:
    """For "was charged", "opened fire" and "as the gunman", and against for "was killed"."""
    verb = reading.skip(first, "passive", "adverbs")
    if reading.starts("accused", verb) or reading.starts("accused", first):
        return 2
    if reading.starts("naming", first) and reading.starts("culprit", reading.skip(first + 1, "articles", "modifiers")):
        return 3
    if reading.starts("suicide", verb):
        return 3
    if not reading.starts_any(verb, "killing", "shot", "deeds"):
        return 0
    return -1 if reading.is_passive(verb) or reading.starts_any(verb + 1, "at", "by") else 2


def _before_description(reading: RuleContext, first: int) -> int:
    """Where "a local man, 29-year-old Al Doe" begins."""
    text = reading.text
    first = reading.skip_back(first, "ranks")
    if text.word(first - 1) == "old" and "year" in text.words[first - 3 : first - 1]:
        return next((index for index in range(first - 3, max(first - 6, -1), -1) if text.words[index].isdigit()), first)
    noun = reading.phrases("people").ending_at(text, first - (text.word(first - 1) == ","))
    if not noun or reading.starts("culprit", noun.start):
        return first
    is_from_a_town = bool(reading.places.within(range(noun.start - 1, noun.start)))
    return reading.skip_back(noun.start - is_from_a_town, "articles", "modifiers")


def _after_aside(reading: RuleContext, stop: int) -> int:
    """Passes over ", 35, of Pasadena," and the like."""
    text = reading.text
    stop = reading.end_of("after a name", stop + (text.words[stop : stop + 2] in ([",", "jr"], [",", "sr"])))
    if text.word(stop) != ",":
        return stop
    aside = reading.around(range(stop, stop), 0, _LONGEST_ASIDE)
    commas = [index for index in aside[1:] if text.words[index] == ","]
    goes_on = (comma + 1 for comma in commas if not (reading.starts("of", comma + 1) or text.capitalised(comma + 1)))
    return next(goes_on, stop)

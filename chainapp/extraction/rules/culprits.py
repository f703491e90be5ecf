"""The person whom a report names as the culprit, which it mostly does far from any trigger."""

from collections import Counter
from collections.abc import Iterator

from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.names import person_at
from chainapp.extraction.rules.stories import Story

_REACH = 12  # tokens between a word such as "gunman" and the name
_SENTENCES_READ = 60
_LONGEST_ASIDE = 12  # tokens
_ENOUGH = 2


def culprit_of(context: RuleContext, story: Story) -> range | None:
    """The tokens of the culprit's name, by a vote of each person's mentions, in full or by surname."""
    text = context.text
    if not text.cased:
        return None
    opening = story.previous if story.previous and story.previous.type == "arrest" else story
    first = text.sentence_of[opening.clauses[0].tokens.start]
    last = min(text.sentence_of[story.clauses[-1].tokens.start] + 1, first + _SENTENCES_READ, len(text.sentences) - 1)
    suspicion = Counter[range]()
    for person, mention in _mentions(context, range(text.sentences[first].start, text.sentences[last].stop)):
        suspicion[person] += _evidence(context, mention)
    return next((person for person, points in suspicion.most_common(1) if points >= _ENOUGH), None)


def _mentions(context: RuleContext, tokens: range) -> Iterator[tuple[range, range]]:
    """Coreference by surname: for each mention of a person, their first full name and the mention itself."""
    text, done = context.text, 0
    by_name: dict[tuple[str, ...], range] = {}
    for index in filter(text.capitalised, tokens):
        if index < done:
            continue
        if name := person_at(context, index):
            done, surname = name.stop, text.words[name[-1]]
            person = by_name.setdefault((text.words[index], surname), name)
            by_name.setdefault((surname,), person)
            yield person, name
        elif (text.words[index],) in by_name:
            yield by_name[text.words[index],], range(index, index + 1)


def _evidence(context: RuleContext, name: range) -> int:
    opening, verb = _before_description(context, name.start), _after_aside(context, name.stop)
    if context.starts("speech", verb) or context.precedes(
        "officials", name.start - (context.text.word(name.start - 1) == ".")
    ):
        return -1
    is_accused = context.precedes("accused", opening) and not context.is_passive(opening - 1)
    return 3 * _is_introduced(context, opening) + 2 * is_accused + _evidence_of_predicate(context, verb)


def _is_introduced(context: RuleContext, opening: int) -> bool:
    """Whether a word for a culprit introduces the name: "the gunman, identified by police as Al Doe"."""
    nouns = context.found("culprit", range(context.around(range(opening, opening), _REACH, 0).start, opening))
    if not nouns:
        return False
    between = range(nouns[-1].stop, opening)
    is_linked = context.text.words[between.start : opening] in ([], [","]) or context.precedes("naming", opening)
    return is_linked and not context.has_any(between, "killing", "shot", "wounding", "anybody")


def _evidence_of_predicate(context: RuleContext, first: int) -> int:
    """Score what follows a name: up for "was charged" or "opened fire", and down for "was killed"."""
    verb = context.skip(first, "passive", "adverbs")
    if context.starts("accused", verb) or context.starts("accused", first):
        return 2
    if context.starts("naming", first) and context.starts("culprit", context.skip(first + 1, "articles", "modifiers")):
        return 3
    if context.starts("suicide", verb):
        return 3
    if not context.starts_any(verb, "killing", "shot", "deeds"):
        return 0
    return -1 if context.is_passive(verb) or context.starts_any(verb + 1, "at", "by") else 2


def _before_description(context: RuleContext, first: int) -> int:
    """The first token of the description before a name, such as "a local man, 29-year-old Al Doe"."""
    text = context.text
    first = context.skip_back(first, "ranks")
    if text.word(first - 1) == "old" and "year" in text.words[first - 3 : first - 1]:
        return next((index for index in range(first - 3, max(first - 6, -1), -1) if text.words[index].isdigit()), first)
    noun = context.phrases("people").ending_at(text, first - (text.word(first - 1) == ","))
    if not noun or context.starts("culprit", noun.start):
        return first
    is_from_a_town = bool(context.places.within(range(noun.start - 1, noun.start)))
    return context.skip_back(noun.start - is_from_a_town, "articles", "modifiers")


def _after_aside(context: RuleContext, stop: int) -> int:
    """The first token after a name and any aside such as ", 35, of Pasadena,"."""
    text = context.text
    stop = context.end_of("after a name", stop + (text.words[stop : stop + 2] in ([",", "jr"], [",", "sr"])))
    if text.word(stop) != ",":
        return stop
    aside = context.around(range(stop, stop), 0, _LONGEST_ASIDE)
    commas = [index for index in aside[1:] if text.words[index] == ","]
    goes_on = (comma + 1 for comma in commas if not (context.starts("of", comma + 1) or text.capitalised(comma + 1)))
    return next(goes_on, stop)

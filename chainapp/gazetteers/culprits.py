"""The person whom a report names as the culprit, which it mostly does far from any trigger."""

from collections import Counter
from collections.abc import Iterator

from chainapp.gazetteers.names import person_at
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.stories import Story

_REACH = 12  # tokens between a word such as "gunman" and the name
_SENTENCES_READ = 40


def culprit_of(reading: Reading, story: Story) -> range | None:
    """Of several, the one whose surname is pointed to most often."""
    text = reading.text
    first = text.sentence_of[story.clauses[0].tokens.start]
    last = min(text.sentence_of[story.clauses[-1].tokens.start] + 1, first + _SENTENCES_READ, len(text.sentences) - 1)
    tokens = range(text.sentences[first].start, text.sentences[last].stop)
    names = [*_introduced(reading, tokens), *_accused(reading, tokens)] if text.cased else []
    mentions = Counter(text.words[name[-1]] for name in names)
    return max(names, key=lambda name: mentions[text.words[name[-1]]], default=None)


def _introduced(reading: Reading, tokens: range) -> Iterator[range]:
    """As in "the gunman, identified by police as Al Doe" and "the suspect, 29-year-old Al Doe"."""
    for noun in reading.found("culprit", tokens):
        following = range(noun.stop, reading.around(noun, 0, _REACH).stop)
        links = [link.stop for link in reading.found("naming", following)]
        for start in [noun.stop + (reading.text.word(noun.stop) == ","), *links]:
            is_about_others = reading.has_any(range(noun.stop, start), "killing", "shot", "wounding", "anybody")
            if not is_about_others and (name := _name_after(reading, start)):
                yield name
                break


def _accused(reading: Reading, tokens: range) -> Iterator[range]:
    """As in "police arrested Al Doe" and "Al Doe, 24, of Gary, was charged"."""
    for verb in reading.found("accused", tokens):
        if reading.is_passive(verb.start) or reading.starts("passive", verb.start):
            before = range(reading.around(verb, _REACH, 0).start, verb.start)
            name = next(filter(None, (_name_after(reading, index) for index in before)), None)
            name = None if name and reading.has("culprit", range(name.stop, verb.start)) else name
        else:
            name = _name_after(reading, verb.stop)
        if name:
            yield name


def _name_after(reading: Reading, first: int) -> range | None:
    """Past any age. Whoever is quoted is no culprit."""
    if reading.text.words[first + 1 : first + 5] == ["-", "year", "-", "old"]:
        first += 5
    name = person_at(reading, first)
    is_quoted = reading.starts("speech", name.stop) or reading.precedes("titles", name.start)
    return name if name and not is_quoted else None

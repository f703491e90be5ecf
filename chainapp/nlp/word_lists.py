"""The word lists of each language, which are in words/. An entry's name says how it is inflected."""

import gzip
from configparser import ConfigParser
from functools import cache
from pathlib import Path

from chainapp.core.loading import loading
from chainapp.nlp.inflection import noun_forms, verb_forms
from chainapp.nlp.phrases import PhraseMatcher
from chainapp.nlp.tokens import words_of

LANGUAGES = {"en": "English", "fr": "French", "es": "Spanish"}
_WORDS = Path(__file__).parent / "words"


@cache
@loading()
def read_lists(path: Path) -> dict[str, dict[str, list[str]]]:
    """An INI file of comma-separated lists, by section and name."""
    parser = ConfigParser(interpolation=None, delimiters=("=",))
    parser.read_string(path.read_text(encoding="utf-8"))
    return {section: {name: _items(text) for name, text in parser.items(section)} for section in parser.sections()}


def _items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",") if item.strip()]


@cache
@loading()
def listed(name: str, language: str | None) -> PhraseMatcher[bool]:
    """One list in all its forms, each with whether it is inflected. A language without lists gets the English ones."""
    language = language if language in LANGUAGES else "en"
    section = read_lists(_WORDS / f"{language}.ini")[name]
    plain = {kind: [words_of(item) for item in items] for kind, items in section.items()}
    forms = [form for words in plain.get("nouns", ()) for form in noun_forms(words, language)]
    forms += [form for words in plain.get("verbs", ()) for form in verb_forms(words, language)]
    forms += plain.get("plurals", ())
    given = [words for kind, phrases in plain.items() if kind != "plurals" for words in phrases]
    return PhraseMatcher([*((form, True) for form in forms), *((words, False) for words in given)])


class _Lists(dict[str | tuple[str, ...], PhraseMatcher[bool]]):
    """One language's lists by name. Several names give one list of all their phrases, which is matched in one step."""

    def __init__(self, language: str) -> None:
        self.language = language

    @loading()
    def __missing__(self, names: str | tuple[str, ...]) -> PhraseMatcher[bool]:
        if isinstance(names, str):
            self[names] = listed(names, self.language)
        else:
            self[names] = PhraseMatcher((words, False) for name in names for words in listed(name, self.language))
        return self[names]


lists_of = cache(_Lists)


def is_english_word(word: str) -> bool:
    """Whether a dictionary has it in lower case, as it has no names."""
    return word in _dictionary()


@cache
@loading()
def _dictionary() -> frozenset[str]:
    return frozenset(gzip.decompress((_WORDS / "english.txt.gz").read_bytes()).decode().split())

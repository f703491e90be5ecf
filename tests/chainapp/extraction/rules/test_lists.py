from importlib.resources import files

import pytest

from chainapp.events import STARTING_TYPES
from chainapp.extraction.rules.triggers import shipped_triggers
from chainapp.nlp.word_lists import LANGUAGES, read_lists


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_triggers_for_every_type(language):
    assert {trigger.type for trigger, _ in shipped_triggers(language)} == set(STARTING_TYPES.parents)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_word_list(language):
    own, english = (read_lists(files("chainapp.nlp") / "words" / f"{code}.ini") for code in (language, "en"))
    assert own.keys() == english.keys()

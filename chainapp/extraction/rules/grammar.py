"""Tense, voice, definiteness and part of speech of a trigger, from the words beside it."""

from chainapp.extraction.rules.triggers import Hit
from chainapp.nlp.wording import Wording

_SPANISH_PAST = ("ó", "ron", "uvo")


def is_finite(wording: Wording, hit: Hit) -> bool:
    """Whether the trigger is a verb in a past tense, which states that something happened."""
    text, first = wording.text, hit.tokens.start
    if hit.kind != "verb":
        return False
    if wording.language == "en":
        is_past = text.words[first].endswith("ed") or wording.starts("past", first)
        return (
            is_past
            and not wording.precedes("infinitive", wording.skip_back(first, "adverbs"))
            and text.word(first - 1) != "a"
        )
    has_auxiliary = wording.has("past", range(max(first - 2, 0), first + 1))
    if wording.language == "fr" or has_auxiliary:
        return has_auxiliary
    written = text.span(first, hit.tokens.stop).text.lower().split()
    return any(word.endswith(_SPANISH_PAST) for word in written[:2]) or wording.is_passive(first)


def is_passive(wording: Wording, hit: Hit) -> bool:
    first = hit.tokens.start
    is_marked = wording.is_passive(first) or wording.starts("passive", first) or wording.starts("by", hit.tokens.stop)
    return hit.kind == "verb" and is_marked


def is_definite(wording: Wording, hit: Hit) -> bool:
    """Whether the trigger is a definite noun, which presupposes the event: "the deadly blast"."""
    first = hit.tokens.start
    previous = wording.text.word(first - 1)
    has_adjective = (
        wording.language == "en" and previous.isalpha() and previous not in wording.phrases("function words")
    )
    return hit.kind == "noun" and (
        wording.precedes("definite", first) or (has_adjective and wording.precedes("definite", first - 1))
    )


def part_of_speech(wording: Wording, verb: Hit) -> str:
    """Tag as "noun" or "verb" a trigger that is on both lists, such as "attack"."""
    first = verb.tokens.start
    if wording.language != "es" and (wording.precedes("articles", first) or wording.precedes("definite", first)):
        return "noun"
    has_subject = wording.precedes("assailants", first) or wording.precedes("people", first)
    is_verb = (
        is_finite(wording, verb) or wording.text.word(first - 1) == "to" or (has_subject and wording.language == "en")
    )
    return "verb" if is_verb else "noun"

"""How many people of some kind an event befell, which only its reports' words say: "three teachers were kidnapped"."""

from collections.abc import Iterator
from typing import NamedTuple

from chainapp.ask.matching import SourcedEvent
from chainapp.ask.passages import Passages
from chainapp.ask.words import ATTACK, cue_for, forms_of, is_stop_word
from chainapp.events import Event
from chainapp.nlp.numbers import number_at
from chainapp.nlp.stems import stem
from chainapp.nlp.tokens import Text, analyse, word_set, words_of
from chainapp.nlp.tolls import find_tolls
from chainapp.nlp.word_lists import listed

TOLLS = {"killed": ["killed"], "wounded": ["wounded"], "casualties": ["killed", "wounded"]}
_ANY_ASSAILANT = word_set("attacker attackers assailant assailants perpetrator perpetrators")
_SINGLE = word_set("a an")
_BEFORE_OBJECT = word_set("of at least about some around nearly over more than up to as many the on")
_UNREAL = word_set("not no never if would could tried attempted attempt plan planned plot threatened denied failed")
_REACH = 4  # words between a number and its noun, or a noun and its verb


class HeadCount(NamedTuple):
    number: int
    sentence: int


class _Phrase(NamedTuple):
    number: int
    tokens: range  # from the number to the noun


def head_count(event: Event, passages: Passages, who: str, fate: str, is_only_event: bool) -> HeadCount | None:
    """The number that a report states, unless it states none or several that disagree."""
    text, own = passages.text, SourcedEvent(event, passages, {}).sentences
    by_fate: dict[str, dict[int, int]] = {}
    for phrase in _phrases(text, who):
        sentence = text.sentence_of[phrase.tokens.start]
        is_own = sentence in own or (is_only_event and not _is_of_another_time(passages, sentence, event))
        if is_own and (told := _fate(passages, phrase, fate)) is not None:
            counts = by_fate.setdefault(told, {})
            counts[sentence] = counts.get(sentence, 0) + phrase.number  # "two teachers and a driver"
    if by_fate and all(len(set(counts.values())) == 1 for counts in by_fate.values()):
        first = [next(iter(counts.items())) for counts in by_fate.values()]
        return HeadCount(sum(count for _, count in first), first[0][0])
    cue = cue_for(fate) if fate not in TOLLS else None
    count = _from_names(event, text, who) if not by_fate and cue and cue.meanings[0] in (event.type, ATTACK) else None
    return HeadCount(count, min(own, default=0)) if count else None


def _from_names(event: Event, text: Text, who: str) -> int | None:
    """The number in the names of those whom the event itself befell, if each has one or is in the singular."""
    hurt = {word for toll in find_tolls(text, "en") if toll.people for word in words_of(toll.people.text)}
    roles = ("target",) if who in listed("things", "en") else ("victim", "affected")
    total = 0
    for one in (one for one in event.participants if one.role in roles):
        name = analyse(one.name)
        is_meant = all(not forms_of(word).isdisjoint(name.words) for word in words_of(who))
        if is_meant and name.words and name.words[-1] not in hurt:
            number = number_at(name, 0, "en")
            if not number and one.role != "victim" and _is_plural(name.words[-1]):
                return None
            total += number[0] if number else 1
    return total


def _is_plural(noun: str) -> bool:
    found = listed("people", "en").at(analyse(noun), 0)
    return found[1] if found else noun.endswith("s") and not noun.endswith(("ss", "us"))


def _phrases(text: Text, who: str) -> Iterator[_Phrase]:
    """The counted noun phrases that have the words of `who`, or with none are about people."""
    *modifiers, head = words_of(who) or [""]
    nouns = listed("assailants", "en") if head in _ANY_ASSAILANT else forms_of(head) if head else listed("people", "en")
    wanted = [forms_of(one) for one in modifiers if one not in forms_of(head)]  # "police officers" are officers
    for end, word in enumerate(text.words):
        is_noun = word in nouns or (not head and word in listed("assailants", "en"))
        is_modifier = word in listed("modifiers", "en") and _is_noun(text, end + 1)
        if is_noun and not is_modifier and (found := _counted(text, end)):
            # "Cholera cases" may be "640 cases" in a sentence about cholera, but "aid workers" are not any workers.
            around = found.tokens if head in listed("people", "en") else text.sentence_around(end)
            if all(not forms.isdisjoint(text.words[around.start : around.stop]) for forms in wanted):
                yield found


def _is_noun(text: Text, at: int) -> bool:
    return any(listed(name, "en").at(text, at) for name in ("people", "things"))


def _counted(text: Text, noun: int) -> _Phrase | None:
    """The noun with the number that stands before it and its adjectives."""
    start = noun
    while noun - start < _REACH and start > text.sentence_around(noun).start and _is_adjective(text, start - 1):
        start -= 1
    for first in range(max(start - 2 * _REACH, 0), start):  # the earliest, for the "twenty" of "twenty three"
        if (number := number_at(text, first, "en")) and number[1] == start and text.word(start) != "-":
            return _Phrase(number[0], range(first, noun + 1))
    word = text.word(start - 1)
    is_one = word in _SINGLE and not _is_plural(text.words[noun])
    return _Phrase(int(is_one), range(start - 1, noun + 1)) if is_one or word == "no" else None


def _is_adjective(text: Text, at: int) -> bool:
    word = text.words[at]
    is_word = word in ("other", "-") or not (is_stop_word(word) or number_at(text, at, "en"))
    return is_word and not (word.endswith("s") and _is_noun(text, at))


def _fate(passages: Passages, phrase: _Phrase, fate: str) -> str | None:
    """Which of the fates asked about befell the phrase's people, if any."""
    text = passages.text
    tolls = [
        toll for toll in find_tolls(text, "en") if text.sentence_of[toll.cue] == text.sentence_of[phrase.tokens.start]
    ]
    kinds = {toll.kind for toll in tolls if phrase.tokens.start in text.tokens_in(toll.span)}
    if not kinds and "including" in text.before(phrase.tokens.start, 3):
        kinds = {toll.kind for toll in tolls if toll.cue < phrase.tokens.start}
    if fate in TOLLS:
        return kinds.pop() if len(kinds) == 1 and kinds.issubset(TOLLS[fate]) else None
    if fate:
        return fate if any(_is_patient(text, phrase.tokens, verb) for verb in _verbs(passages, fate)) else None
    # "How many gunmen were there?" is not answered by those who were killed or caught.
    return None if kinds or any(_is_patient(text, phrase.tokens, verb) for verb, _ in passages.cues) else fate


def _verbs(passages: Passages, fate: str) -> list[range]:
    if cue := cue_for(fate):
        return [tokens for tokens, told in passages.cues if cue.meanings[0] in (ATTACK, *told.meanings)]
    return [range(at, at + 1) for at in passages.positions.get(stem(fate), ())]


def _is_patient(text: Text, people: range, verb: range) -> bool:
    """As in "kidnapped at least three teachers" and "three teachers were later kidnapped"."""
    if text.sentence_of[people.start] != text.sentence_of[verb.start] or not _UNREAL.isdisjoint(
        text.before(verb.start, 3)
    ):
        return False
    if verb.stop <= people.start:
        gap = text.words[verb.stop : people.start]
        is_listed = gap[-1:] == ["and"] and len(gap) <= _REACH and not any(map(is_stop_word, gap[1:-1]))
        is_subject = text.word(people.stop) in listed("passive", "en")
        return (_BEFORE_OBJECT.issuperset(gap) or is_listed) and not is_subject
    gap = text.words[people.stop : verb.start]
    is_passive = any(word in listed("passive", "en") for word in gap[-2:])
    return is_passive and len(gap) <= _REACH and "and" not in gap[-2:]


def _is_of_another_time(passages: Passages, sentence: int, event: Event) -> bool:
    text = passages.text
    tokens = text.sentences[sentence]
    dates = [date for date in passages.dates if date.span and text.token_at(date.span.start) in tokens]
    is_background = any(word in ("since", "ago", "previous") for word in text.words[tokens.start : tokens.stop])
    return is_background or any(not event.date or date.start != event.date.start for date in dates)

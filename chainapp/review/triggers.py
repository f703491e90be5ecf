"""A desk's amendments to the trigger lists."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from django.db import transaction

from chainapp.errors import UserError
from chainapp.extraction.rules.triggers import TriggerIndex, shipped_triggers
from chainapp.models import EventType, TriggerEdit
from chainapp.nlp.tokens import analyse, words_of
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.registry.knowledge import current_knowledge, knowledge_changed

LONGEST_PHRASE = 100
MAX_PHRASES = 500


class TriggerEntry(NamedTuple):
    phrase: str
    is_weak: bool = False
    is_added: bool = False
    is_removed: bool = False


class TriggerList:
    """The verbs or the nouns of one type in one language."""

    def __init__(self, type_: EventType, language: str, kind: str) -> None:
        self.kind = kind
        self._where: dict[str, Any] = {"type": type_, "language": language, "kind": kind}
        current_type = current_knowledge().current_type
        self._shipped = {
            trigger.phrase: is_weak
            for trigger, is_weak in shipped_triggers(language)
            if trigger.kind == kind and current_type(trigger.type) == type_.name
        }

    def entries(self) -> list[TriggerEntry]:
        edits = dict(TriggerEdit.objects.filter(**self._where).values_list("phrase", "is_added"))
        shipped = [
            TriggerEntry(phrase, weak, is_removed=edits.get(phrase) is False) for phrase, weak in self._shipped.items()
        ]
        added = [TriggerEntry(phrase, is_added=True) for phrase, is_added in edits.items() if is_added]
        return sorted([*added, *(entry for entry in shipped if not edits.get(entry.phrase))])

    @transaction.atomic
    def add(self, typed: str) -> None:
        """Add the phrases between commas, semicolons or lines. Adding a shipped one that was removed restores it."""
        known = {words_of(entry.phrase): entry for entry in self.entries()}
        for phrase in checked_phrases(re.split(r"[,;\n\t]", typed), self._where["language"]):
            entry = known.get(words_of(phrase))
            if entry and entry.is_removed:
                TriggerEdit.objects.filter(**self._where, phrase=entry.phrase).delete()
            elif not entry:
                TriggerEdit.objects.update_or_create(**self._where, phrase=phrase, defaults={"is_added": True})
        knowledge_changed()

    @transaction.atomic
    def remove(self, phrase: str) -> None:
        if phrase in self._shipped:
            TriggerEdit.objects.update_or_create(**self._where, phrase=phrase, defaults={"is_added": False})
        elif phrase.isprintable():
            TriggerEdit.objects.filter(**self._where, phrase=phrase).delete()
        knowledge_changed()


def trigger_counts() -> Counter[tuple[str, str]]:
    """How many trigger words each type has, by the type's name and the language."""
    knowledge = current_knowledge()
    shipped = (trigger for language in LANGUAGES for trigger, _ in shipped_triggers(language))
    listed = {replace(trigger, type=knowledge.current_type(trigger.type) or "") for trigger in shipped}
    in_use = listed.union(knowledge.added_triggers).difference(knowledge.removed_triggers)
    return Counter((trigger.type, trigger.language) for trigger in in_use)


def types_signalled_by(typed: str) -> list[str]:
    """The event types that have a trigger among the words, in any language."""
    knowledge, text = current_knowledge(), analyse(typed[:LONGEST_PHRASE])
    hits = [hit for language in LANGUAGES for hit in TriggerIndex(knowledge, language).find(text)]
    return sorted({hit.desk_type(knowledge) for hit in hits} & knowledge.types.parents.keys())


def checked_phrases(typed: Iterable[str], language: str) -> list[str]:
    if language not in LANGUAGES:
        raise UserError(f"Triggers are in {', '.join(LANGUAGES)}, and not in “{language}”.")
    parts = (" ".join(part.lower().replace("...", "…").split()) for part in typed)
    phrases = {words_of(part): part for part in parts if part}
    if not 0 < len(phrases) <= MAX_PHRASES:
        raise UserError(f"Type from 1 to {MAX_PHRASES} words or phrases, with commas between them.")
    for phrase in phrases.values():
        if len(phrase) > LONGEST_PHRASE:
            raise UserError(f"“{phrase[:30]}…” is longer than {LONGEST_PHRASE} characters.")
        if not (phrase[0].isalnum() and phrase.isprintable()) or phrase.count("…") > 1:
            raise UserError(f"“{phrase}” must start with a word, and can have only one gap (…).")
    return list(phrases.values())

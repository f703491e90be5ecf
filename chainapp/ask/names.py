"""Finding events by the words of a participant's name."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat

from chainapp.ask.words import forms_of, is_stop_word
from chainapp.events import Participant
from chainapp.events.comparison import index_key
from chainapp.models import ActorAlias, Mention


def naming(roles: Sequence[str], name: str = "") -> Q:
    """The events that have the name, or any name, in one of the roles."""
    return Q(pk__in=mentions(roles, name).values("event"))


def mentions(roles: Sequence[str], name: str) -> QuerySet[Mention]:
    return named_in(Mention.objects.filter(role__in=roles), name)


def named_in(found: QuerySet[Any], name: str) -> QuerySet[Any]:
    """A registered actor is found by its aliases, and anything else by its words: "schools" finds "girls' school"."""
    if aliases := _aliases(name):
        return found.filter(key__in=aliases)
    found = found.annotate(padded=Concat(Value(" "), "key", Value(" ")))
    for word in _words(name):
        found = found.filter(Q(*(("padded__contains", f" {form} ") for form in forms_of(word)), _connector=Q.OR))
    return found


class NameTest:
    """As `mentions`, for a participant that has been read."""

    def __init__(self, name: str) -> None:
        self._aliases, self._words = _aliases(name), [forms_of(word) for word in _words(name)]

    def __call__(self, participant: Participant) -> bool:
        key = index_key(participant.name)
        if self._aliases:
            return key in self._aliases
        return all(not forms.isdisjoint(key.split()) for forms in self._words)


def _aliases(name: str) -> set[str]:
    aliases = ActorAlias.objects.filter(actor__aliases__key=index_key(name))
    return set(aliases.values_list("key", flat=True)) if name else set()


def _words(name: str) -> list[str]:
    words = index_key(name).split()
    return [word for word in words if not is_stop_word(word)] or words or [name] * bool(name)

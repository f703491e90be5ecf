"""The names for places and actors that a review shows."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations

import msgspec
from django.db.models import Q

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event, Participant, Place
from chainapp.events.comparison import index_key, items_of, same_name, spelling_key
from chainapp.extraction.rules.extraction import RuleExtractor
from chainapp.extraction.rules.names import is_proper_name
from chainapp.jobs.queue import enqueue
from chainapp.models import ActorAlias, Document, Extraction, FieldItem, Mention, PlaceAlias, Reward
from chainapp.nlp.places.coded import is_unlisted
from chainapp.nlp.places.lookup import resolve
from chainapp.nlp.tokens import analyse
from chainapp.nlp.word_lists import LANGUAGES
from chainapp.registry import actors
from chainapp.registry.knowledge import current_knowledge, knowledge_changed
from chainapp.registry.verdict import PASSIVE, Verdict

_WITNESSES = 200  # the latest reviews that are asked whether they teach a withdrawn alias too

ActorNames = tuple[str, list[str]]  # an actor's name, and the wordings that mean it


def learn_from(document: Document, verdict: Verdict | None) -> None:
    """Store the aliases that a verdict shows. Each lasts as long as the verdict that it came from."""
    events = verdict.events if verdict and verdict.action not in PASSIVE else ()
    text = f" {spelling_key(document.text)} "
    _learn_places(document, [event.place for event in events if event.place], text)
    is_firm = verdict and verdict.settled and verdict.weight == 1
    groups = [group for event in events for group in event.named("organization")] if is_firm else []
    missed = _missed_names(document, groups) + (_coded_actors(events) if is_firm else [])
    withdraw_actors(document, but=[*_actor_names(document, groups, text), *missed])
    for name, wordings in _actor_names(document, groups, text):  # afresh, since each may build on those before it
        actors.learn(name, wordings, document)
    for name, wordings in missed:
        actors.learn(name, wordings, document)


def withdraw_actors(document: Document, but: Sequence[ActorNames] = ()) -> None:
    """Take what the document taught out of the register. Other reviews that teach the same put it back."""
    kept = {(actors.find(name), index_key(wording)) for name, wordings in but for wording in (name, *wordings)}
    taught = ActorAlias.objects.filter(taught_by=document).select_related("actor", "origin")
    if withdrawn := [alias for alias in taught if (alias.actor, alias.key) not in kept]:
        keys = ActorAlias.objects.filter(actor__in={alias.actor for alias in withdrawn}).values("key")
        mentioning = Mention.objects.filter(key__in=keys, role="organization").values("event__document")
        coding = FieldItem.objects.filter(field__in=_actor_fields(), key__in=keys).values("event__document")
        witnesses = Reward.objects.filter(Q(document__in=mentioning) | Q(document__in=coding))
        witnesses = witnesses.exclude(document=document).order_by("-judged")
        witness_ids = list(witnesses.values_list("document", flat=True)[:_WITNESSES])
        if actors.unlearn(withdrawn):
            enqueue("judge", witness_ids)


def _learn_places(document: Document, places: list[Place], text: str) -> None:
    meant = {
        place.span.text: place.but(span=None)
        for place in places
        if place.span and place.lat is not None and _is_alias(place, place.span.text, document, text)
    }
    meant |= {place.name: place for place in places if is_unlisted(place, document.text, document.language)}
    stored = PlaceAlias.objects.filter(document=document)
    if {row.wording: msgspec.convert(row.place_data, Place) for row in stored} != meant:
        stored.delete()
        for wording, place in meant.items():
            PlaceAlias.objects.create(document=document, wording=wording, place_data=msgspec.to_builtins(place))
        knowledge_changed()


def _actor_names(document: Document, groups: list[Participant], text: str) -> Iterator[ActorNames]:
    """The names of groups that the review teaches.

    Most of a label's aliases are only how one text refers back, as with "the group", and hold nowhere else.
    """
    for group in groups:
        # A name that the text does not have is the analyst's own word for it.
        renamed = [group.span.text] if group.span and f" {spelling_key(group.name)} " not in text else []
        supplied = [alias for alias in group.aliases if f" {spelling_key(alias)} " not in text]
        if wordings := [*supplied, *renamed]:
            yield group.name, [group.name, *wordings]
        for name, other in permutations((group.name, *group.aliases), 2):
            if _defines(document.text, name, other):
                yield other if actors.find(other) else name, [name, other]


def _missed_names(document: Document, groups: list[Participant]) -> list[ActorNames]:
    """The groups that the analyst had to add or correct, if the text gives them as proper names."""
    if not groups or document.language not in LANGUAGES:
        return []
    text = analyse(document.text)
    proper = [group for group in groups if is_proper_name(text, group.name, document.language)]
    proper = [group for group in proper if not _is_a_state(group.name)]
    shown = _groups_shown(document) if proper else []
    return [
        (group.name, [])
        for group in proper
        if not any(same_name(name, other) for name in (group.name, *group.aliases) for other in shown)
    ]


def _coded_actors(events: Sequence[Event]) -> list[ActorNames]:
    """The values of the desk's fields of actors."""
    fields = _actor_fields()
    return [(str(name), []) for event in events for field in fields for name in items_of(event.fields.get(field))]


def _actor_fields() -> list[str]:
    return [field.name for field in current_knowledge().codebook.own_fields if field.kind == "actor"]


def _is_a_state(name: str) -> bool:
    """A country that did one thing is only the scene in most other reports."""
    return bool((place := resolve(name)) and place.precision == "country")


def _groups_shown(document: Document) -> list[str]:
    """The groups that were extracted. For a taught document they are what a fresh install's rules find."""
    if row := Extraction.objects.filter(run__document=document, shown=True).order_by("pk").last():
        events = list(row.events)
    else:
        events = _fresh_rules().events(document.text, document.language, None)
    return [group.name for event in events for group in event.named("organization")]


@cache
def _fresh_rules() -> RuleExtractor:
    """Without the register, or judging a document again would withdraw the names that it had taught."""
    return RuleExtractor(Knowledge())


def _defines(text: str, name: str, other: str) -> bool:
    """Whether the text gives `other` in brackets after `name`, as reports do with an acronym."""
    before, inside = (r"\s+".join(map(re.escape, words.split())) for words in (name, other))
    return bool(re.search(rf"\b{before}\s*[(\[]{inside}[)\]]", text, re.IGNORECASE))


def _is_alias(place: Place, wording: str, document: Document, text: str) -> bool:
    """Whether to remember a wording: GeoNames lacks it, or the analyst chose another place of the same name."""
    name = spelling_key(place.name)
    if resolve(wording) is None:
        return name == spelling_key(wording) or f" {name} " not in text
    extracted = (e.place for row in Extraction.objects.filter(run__document=document, shown=True) for e in row.events)
    rivals = [other for other in extracted if other and other.span and other.span.text == wording]
    return (
        name == spelling_key(wording) and bool(rivals) and all((r.lat, r.lon) != (place.lat, place.lon) for r in rivals)
    )

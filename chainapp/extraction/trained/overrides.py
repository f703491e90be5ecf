"""Where the rules, the desk's triggers and its register overrule a model that has seen too few examples of them."""

from collections.abc import Container, Sequence

from chainapp.chain.knowledge import Knowledge
from chainapp.events import Event, Participant
from chainapp.events.comparison import compatible_participants, name_key
from chainapp.extraction.rules.triggers import base_type, shipped_name
from chainapp.extraction.rules.type_compatibility import common_type
from chainapp.extraction.trained.doc import Doc
from chainapp.extraction.trained.labels import LabelledDoc
from chainapp.extraction.trained.rule_candidates import RuleCandidates
from chainapp.nlp.word_lists import LANGUAGES


def triggers_taught(document: LabelledDoc) -> set[str]:
    """The desk's own phrases that a review is an example of. One that gives a broader type may predate the phrase."""
    knowledge, types = document.doc.context.rules.knowledge, {event.type for event in document.events}
    return {
        trigger.phrase
        for trigger in {hit.added for hit in document.doc.hits if hit.added}
        if trigger.type in types or not any(_is_broader(knowledge, other, trigger.type) for other in types)
    }


def groups_taught(document: LabelledDoc) -> set[str]:
    """The groups that a review is an example of. Labels count, because `teach` registers names after it trains."""
    groups = (group for event in document.events for group in event.named("organization"))
    labelled = (name for group in groups for name in (group.name, *group.aliases))
    return set(map(name_key, (*labelled, *document.doc.actors)))


def with_added_types(doc: Doc, events: Sequence[Event], ruled: Sequence[Event], unfamiliar: set[str]) -> list[Event]:
    """A model's events with the rules' of the unfamiliar types that it missed, and each occurrence only once."""
    knowledge = doc.context.rules.knowledge
    unfound = unfamiliar - {event.type for event in events}
    added = [event for event in ruled if event.type in unfound]
    own = {hit.type for hit in doc.hits if hit.added and not shipped_name(knowledge, hit.type)}
    narrow = own & {event.type for event in events}
    # The rules say how many occurrences there are: an earthquake that they tell apart from the flood stays.
    apart = {event.type_span for event in ruled if event.type not in unfound | narrow}

    def is_repeat(event: Event) -> bool:
        if event.type_span and any(event.type_span == other.type_span for other in added):
            return True
        return event.type_span not in apart and (
            any(_may_coincide(knowledge, event.type, other.type) for other in added)
            or any(_is_broader(knowledge, event.type, name) for name in narrow)
        )

    def narrowed(event: Event) -> Event:
        """An event that only the model found takes the type of an admin's trigger in its sentence."""
        if not event.type_span or event.type_span in apart:
            return event
        sentence = doc.text.sentences[doc.sentence_at(event.type_span)]
        named = (hit.type for hit in doc.hits if hit.type in own & unfamiliar and hit.tokens.start in sentence)
        return event.but(type=next((name for name in named if _may_coincide(knowledge, event.type, name)), event.type))

    return [*added, *(narrowed(event) for event in events if not is_repeat(event))]


def unfamiliar_events(rule_candidates: RuleCandidates, familiar: Container[str]) -> list[Event]:
    """The rules' events, on the map, of the types that reviews have said too little about for a model to deny them."""
    return [
        _read_at(event, rule_candidates).but(confidence=event.confidence)
        for event in rule_candidates.events
        if event.type not in familiar
    ]


def with_registered_groups(event: Event, rule_candidates: RuleCandidates, familiar: Container[str]) -> Event:
    """The event with the registered groups that the rules give it, in place of other wordings of them."""
    doc = rule_candidates.doc
    if doc.context.language not in LANGUAGES or all(name_key(actor) in familiar for actor in doc.actors):
        return event
    participants, others = event.participants, event.runners_up.participants
    for group in _as_ruled(event, rule_candidates).named("organization"):
        if group.actor and not any(name_key(name) in familiar for name in (group.name, group.actor)):
            kept = (one for one in participants if not _is_wording_of(one, group))
            participants = (*kept, group.but(span=doc.citable(group.span)))
            others = tuple(one for one in others if (one.role, one.name) != (group.role, group.name))
    return event.but(participants=participants, runners_up=event.runners_up.but(participants=others))


def _as_ruled(event: Event, rule_candidates: RuleCandidates) -> Event:
    """The rules' reading of a model's event, even of one that they would not have found."""
    same = (other for other in rule_candidates.events if other.type_span == event.type_span)
    return next(same, None) or _read_at(event, rule_candidates)


def _read_at(event: Event, rule_candidates: RuleCandidates) -> Event:
    raw, context, sentence = rule_candidates.doc.text.raw, rule_candidates.context, rule_candidates.sentence_of(event)
    return context.rules.extractor.event_at(raw, context.language, context.published, sentence, event.type)


def _is_wording_of(one: Participant, group: Participant) -> bool:
    is_part = bool(one.span and group.span and group.span.start <= one.span.start and one.span.end <= group.span.end)
    return is_part or (one.role == group.role and compatible_participants(one, group))


def _is_broader(knowledge: Knowledge, broad: str, narrow: str) -> bool:
    base = knowledge.current_type(base_type(knowledge, narrow)) or narrow
    return broad != narrow and broad in (*knowledge.types.lineage(narrow), *knowledge.types.lineage(base))


def _may_coincide(knowledge: Knowledge, one: str, other: str) -> bool:
    is_compatible = common_type(base_type(knowledge, one), base_type(knowledge, other)) is not None
    return is_compatible or _is_broader(knowledge, one, other)

"""Which entities take part in an event."""

from collections.abc import Iterator, Sequence
from math import exp, log, log1p
from typing import NamedTuple

from chainapp.events import ROLES, Event, Role
from chainapp.events.comparison import name_key
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import FeatureMatrix, Features
from chainapp.extraction.trained.first_pass import Entity, RoleMention

_MOST = 30


class ParticipantCandidate(NamedTuple):
    entity: Entity
    mention: RoleMention  # the one that suits the event best
    score: float


def candidates(candidate: EventCandidate) -> list[ParticipantCandidate]:
    """The entities that may take part in the event, each with its best mention, best first."""

    def suited(entity: Entity) -> ParticipantCandidate:
        options = (ParticipantCandidate(entity, mention, _score(mention, candidate)) for mention in entity.mentions)
        return max(options, key=lambda option: option.score)

    return sorted(map(suited, candidate.first_pass.entities), key=lambda option: -option.score)[:_MOST]


def _score(mention: RoleMention, candidate: EventCandidate) -> float:
    return -log1p(exp(-mention.logit)) + 0.3 * log(candidate.focus[mention.sentence] + 0.01)


def participant_features(candidate: EventCandidate, options: Sequence[ParticipantCandidate]) -> FeatureMatrix:
    return FeatureMatrix.of_features(_participant_rows(candidate, options))


def _participant_rows(candidate: EventCandidate, options: Sequence[ParticipantCandidate]) -> Iterator[Features]:
    doc = candidate.first_pass.doc
    is_name = doc.words.is_name
    ruled, all_ruled = _role_names([candidate.ruled]), _role_names(candidate.first_pass.rule_candidates.events)
    words = [option.entity.words for option in options]
    for rank, (entity, mention, score) in enumerate(options):
        role, logits = entity.role, [other.logit for other in entity.mentions]
        echoes = doc.tokens_of[doc.text.words[mention.last]]
        peers = [at for at, other in enumerate(options) if other.entity.role == role and at != rank]
        shorter = [options[at].score for at in peers if words[at] <= words[rank]]
        longer = [options[at].score for at in peers if words[at] > words[rank]]
        unrelated = [options[at].score for at in peers if words[at].isdisjoint(words[rank])]
        touching = [other for other in options if mention.overlaps(other.mention) and other.entity is not entity]
        rivals = (
            shorter,
            longer,
            unrelated,
            [other.score for other in touching if other.entity.role == role],
            [other.score for other in touching if other.entity.role != role],
        )
        numbers = [
            *(role == other for other in ROLES),
            score / 2 + 1,
            mention.logit / 2,
            logits[0] / 2,
            logits[-1] / 2,
            log(len(logits)),
            log1p(sum(1 / (1 + exp(-logit)) for logit in logits)) * 2,
            *(min(score - max(scores, default=-9), 2) / 2 for scores in rivals),
            log1p(sum(at < rank for at in peers)),
            log1p(sum(exp(other) for other in (*shorter, *longer))) * 2,
            log(len(words[rank]) or 1),
            max(candidate.focus[other.sentence] for other in entity.mentions) * 2,
            log1p(min(other.sentence for other in entity.mentions)) / 2,
            any(other.sentence in candidate.sentences for other in entity.mentions),
            candidate.confidence * 2,
            *_rule_agreement(entity, ruled),
            *_rule_agreement(entity, all_ruled),
            is_name[mention.first],
            is_name[mention.last],
            log(len(echoes)),
            candidate.first_pass.rule_candidates.known_name(mention.first, mention.last) is not None,
            *candidate.surroundings(mention.first, mention.last),
            *candidate.describe(mention.sentence),
        ]
        yield _cues(candidate, entity, mention, echoes), numbers


def _cues(candidate: EventCandidate, entity: Entity, mention: RoleMention, echoes: Sequence[int]) -> list[str]:
    text, words, role = candidate.first_pass.doc.text, candidate.first_pass.doc.words, entity.role
    kind = f"{candidate.type} {role}"
    names = [
        kind,
        f"{role} is {entity.key}",
        f"{role} ends {text.words[mention.last]}",
        f"{role} starts {text.words[mention.first]}",
        f"{kind} ends {text.words[mention.last]}",
        f"{kind} like {words.broad[mention.last]}",
        *(
            f"{candidate.type} near {word[:6]}"
            for word in (*text.before(mention.first, 4), *text.after(mention.last, 4))
        ),
    ]
    if words.is_name[mention.last]:  # what a person does is often told after the surname alone
        names += sorted({f"{role} then {word[:6]}" for at in echoes[:8] for word in text.after(at, 3)})
    return names


def _role_names(events: Sequence[Event]) -> set[tuple[Role, str]]:
    return {(one.role, name_key(one.name)) for event in events for one in event.participants}


def _rule_agreement(entity: Entity, role_names: set[tuple[Role, str]]) -> list[float]:
    """Whether the gazetteers name it in its role, name something like it, or give it another role."""
    alike = [role for role, key in role_names if key in entity.key or entity.key in key]
    return [
        2 * ((entity.role, entity.key) in role_names),
        entity.role in alike,
        any(role != entity.role for role in alike),
    ]

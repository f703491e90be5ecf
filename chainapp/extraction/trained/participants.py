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
    naming: RoleMention  # the one that suits the event best
    score: float


def candidates(frame: EventCandidate) -> list[ParticipantCandidate]:
    """Best first."""

    def suited(entity: Entity) -> ParticipantCandidate:
        options = (ParticipantCandidate(entity, naming, _score(naming, frame)) for naming in entity.namings)
        return max(options, key=lambda option: option.score)

    return sorted(map(suited, frame.clues.entities), key=lambda candidate: -candidate.score)[:_MOST]


def _score(naming: RoleMention, frame: EventCandidate) -> float:
    return -log1p(exp(-naming.logit)) + 0.3 * log(frame.focus[naming.sentence] + 0.01)


def participant_rows(frame: EventCandidate, options: Sequence[ParticipantCandidate]) -> FeatureMatrix:
    return FeatureMatrix.of_features(_features(frame, options))


def _features(frame: EventCandidate, options: Sequence[ParticipantCandidate]) -> Iterator[Features]:
    page = frame.clues.page
    is_name = page.words.is_name
    ruled, all_ruled = _cast([frame.ruled]), _cast(frame.clues.stated.events)
    words = [option.entity.words for option in options]
    for rank, (entity, naming, score) in enumerate(options):
        role, logits = entity.role, [other.logit for other in entity.namings]
        echoes = page.tokens_of[page.text.words[naming.last]]
        peers = [at for at, other in enumerate(options) if other.entity.role == role and at != rank]
        shorter = [options[at].score for at in peers if words[at] <= words[rank]]
        longer = [options[at].score for at in peers if words[at] > words[rank]]
        unrelated = [options[at].score for at in peers if words[at].isdisjoint(words[rank])]
        touching = [other for other in options if naming.overlaps(other.naming) and other.entity is not entity]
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
            naming.logit / 2,
            logits[0] / 2,
            logits[-1] / 2,
            log(len(logits)),
            log1p(sum(1 / (1 + exp(-logit)) for logit in logits)) * 2,
            *(min(score - max(scores, default=-9), 2) / 2 for scores in rivals),
            log1p(sum(at < rank for at in peers)),
            log1p(sum(exp(other) for other in (*shorter, *longer))) * 2,
            log(len(words[rank]) or 1),
            max(frame.focus[other.sentence] for other in entity.namings) * 2,
            log1p(min(other.sentence for other in entity.namings)) / 2,
            any(other.sentence in frame.sentences for other in entity.namings),
            frame.confidence * 2,
            *_ruling(entity, ruled),
            *_ruling(entity, all_ruled),
            is_name[naming.first],
            is_name[naming.last],
            log(len(echoes)),
            frame.clues.stated.known_name(naming.first, naming.last) is not None,
            *frame.surroundings(naming.first, naming.last),
            *frame.describe(naming.sentence),
        ]
        yield _cues(frame, entity, naming, echoes), numbers


def _cues(frame: EventCandidate, entity: Entity, naming: RoleMention, echoes: Sequence[int]) -> list[str]:
    text, words, role = frame.clues.page.text, frame.clues.page.words, entity.role
    kind = f"{frame.type} {role}"
    names = [
        kind,
        f"{role} is {entity.key}",
        f"{role} ends {text.words[naming.last]}",
        f"{role} starts {text.words[naming.first]}",
        f"{kind} ends {text.words[naming.last]}",
        f"{kind} like {words.broad[naming.last]}",
        *(f"{frame.type} near {word[:6]}" for word in (*text.before(naming.first, 4), *text.after(naming.last, 4))),
    ]
    if words.is_name[naming.last]:  # what a person does is often told after the surname alone
        names += sorted({f"{role} then {word[:6]}" for at in echoes[:8] for word in text.after(at, 3)})
    return names


def _cast(events: Sequence[Event]) -> set[tuple[Role, str]]:
    return {(one.role, name_key(one.name)) for event in events for one in event.participants}


def _ruling(entity: Entity, cast: set[tuple[Role, str]]) -> list[float]:
    """Whether the gazetteers name it in its role, name something like it, or give it another role."""
    alike = [role for role, key in cast if key in entity.key or entity.key in key]
    return [2 * ((entity.role, entity.key) in cast), entity.role in alike, any(role != entity.role for role in alike)]

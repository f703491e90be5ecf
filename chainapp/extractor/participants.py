"""Which entities take part in an event."""

from collections.abc import Iterator, Sequence
from math import exp, log, log1p
from typing import NamedTuple

from chainapp.events import ROLES, Event, Participant
from chainapp.extractor.clues import Entity, Naming
from chainapp.extractor.frames import Frame
from chainapp.extractor.labels import wordings
from chainapp.extractor.rows import Features, Rows

_MOST = 30
_MINOR_WORDS = frozenset({"of", "and", "for", "de", "du", "des", "la", "del", "d", "l", "s", "y"})


class Candidate(NamedTuple):
    entity: Entity
    naming: Naming  # the one that suits the event best
    score: float


def candidates(frame: Frame) -> list[Candidate]:
    """Best first."""

    def suited(entity: Entity) -> Candidate:
        options = (Candidate(entity, naming, _score(naming, frame)) for naming in entity.namings)
        return max(options, key=lambda option: option.score)

    return sorted(map(suited, frame.clues.entities), key=lambda candidate: -candidate.score)[:_MOST]


def _score(naming: Naming, frame: Frame) -> float:
    return -log1p(exp(-naming.logit)) + 0.3 * log(frame.focus[naming.sentence] + 0.01)


def participant(frame: Frame, candidate: Candidate) -> Participant:
    page = frame.clues.page
    span = page.text.span(candidate.naming.first, candidate.naming.last + 1)
    return Participant(candidate.entity.role, " ".join(span.text.split()), page.citable(span))


def are_right(options: Sequence[Candidate], label: Event) -> list[float]:
    accepted = {(one.role, key) for one in (*label.participants, *label.also.participants) for key in wordings(one)}
    return [(option.entity.role, option.entity.key) in accepted for option in options]


def participant_rows(frame: Frame, options: Sequence[Candidate]) -> Rows:
    return Rows.of_features(_features(frame, options))


def _features(frame: Frame, options: Sequence[Candidate]) -> Iterator[Features]:
    text, clusters = frame.clues.page.text, frame.clues.page.words.broad
    words = [_major_words(option.entity.key) for option in options]
    for rank, (entity, naming, score) in enumerate(options):
        role, logits = entity.role, [other.logit for other in entity.namings]
        peers = [at for at, other in enumerate(options) if other.entity.role == role and at != rank]
        shorter = [options[at].score for at in peers if words[at] <= words[rank]]
        longer = [options[at].score for at in peers if words[at] > words[rank]]
        unrelated = [options[at].score for at in peers if words[at].isdisjoint(words[rank])]
        touching = [other for other in options if _overlap(other.naming, naming) and other.entity is not entity]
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
            *frame.describe(naming.sentence),
        ]
        kind = f"{frame.type} {role}"
        names = [
            kind,
            f"{role} is {entity.key}",
            f"{role} ends {text.words[naming.last]}",
            f"{role} starts {text.words[naming.first]}",
            f"{kind} ends {text.words[naming.last]}",
            f"{kind} like {clusters[naming.last]}",
            *(f"{frame.type} near {word[:6]}" for word in (*text.before(naming.first, 4), *text.after(naming.last, 4))),
        ]
        yield names, numbers


def _major_words(key: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in key.split() if word not in _MINOR_WORDS)


def _overlap(one: Naming, other: Naming) -> bool:
    return one.first <= other.last and other.first <= one.last


def are_one(one: Candidate, other: Candidate) -> bool:
    """Whether saying both would say one thing twice."""
    if one.entity.role != other.entity.role:
        roles = {one.entity.role, other.entity.role}
        # "FMLN guerrillas" are the perpetrators, and the "FMLN" in it is their organization.
        return one.naming[:2] == other.naming[:2] or (_overlap(one.naming, other.naming) and roles in _EXCLUSIVE)
    words, other_words = _major_words(one.entity.key), _major_words(other.entity.key)
    return _overlap(one.naming, other.naming) or words <= other_words or other_words <= words


_EXCLUSIVE = ({"target", "weapon"}, {"perpetrator", "affected"}, {"perpetrator", "victim"})

"""Choosing an event's participants from scored candidates, each of them once."""

from collections import Counter
from collections.abc import Sequence

from chainapp.events import ROLES, Participant
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import with_odds_times
from chainapp.extraction.trained.participants import ParticipantCandidate

THRESHOLD = 0.33
_BEST_GUESS = 0.15  # the summed chance of a role's candidates, for an event that would otherwise have nobody
_RUNNER_UP = 0.05
_MOST_RUNNERS_UP = 6
# "FMLN guerrillas" are the perpetrators, and the "FMLN" in it is their organization. These roles share no words.
_EXCLUSIVE = ({"target", "weapon"}, {"perpetrator", "affected"}, {"perpetrator", "victim"})


def cast(
    frame: EventCandidate, options: Sequence[ParticipantCandidate], chances: Sequence[float], wariness: float
) -> tuple[tuple[Participant, ...], tuple[Participant, ...]]:
    """Those chosen and the runners-up, surest first."""
    ranked = sorted(zip(chances, options, strict=True), key=lambda pair: -pair[0])
    pooled = {role: sum(chance for chance, option in ranked if option.entity.role == role) for role in ROLES}
    threshold, best_guess = (with_odds_times(chance, wariness) for chance in (THRESHOLD, _BEST_GUESS))
    chosen: list[ParticipantCandidate] = []
    passed_over: list[ParticipantCandidate] = []
    for chance, option in (pair for pair in ranked if pair[0] > _RUNNER_UP):
        is_likely = chance >= threshold or (not chosen and pooled[option.entity.role] >= best_guess)
        is_new = is_likely and not any(_repeats(frame, option, other) for other in chosen)
        (chosen if is_new else passed_over).append(option)
    return (
        tuple(_participant(frame, option) for option in chosen),
        tuple(_participant(frame, option) for option in passed_over[:_MOST_RUNNERS_UP]),
    )


def _repeats(frame: EventCandidate, one: ParticipantCandidate, other: ParticipantCandidate) -> bool:
    overlaps = one.naming.overlaps(other.naming)
    if one.entity.role != other.entity.role:
        return overlaps and (one.naming[:2] == other.naming[:2] or {one.entity.role, other.entity.role} in _EXCLUSIVE)
    actors = {frame.clues.stated.known_name(*option.naming[:2]) or option for option in (one, other)}
    is_alias = len(actors) == 1 or _abbreviates(frame, one, other) or _abbreviates(frame, other, one)
    return overlaps or is_alias or one.entity.words <= other.entity.words or other.entity.words <= one.entity.words


def _abbreviates(frame: EventCandidate, short: ParticipantCandidate, long: ParticipantCandidate) -> bool:
    """Whether it is made of the other's initials, in any order, or stands in brackets beside it."""
    if len(long.entity.words) < 2 or len(short.entity.words) >= len(long.entity.words):
        return False
    if Counter(short.entity.key) <= Counter(word[0] for word in long.entity.key.split()):
        return True
    words = frame.clues.page.text.words
    return any(
        second.first == first.last + 2 and words[first.last + 1] in "(["
        for one in short.entity.namings[:10]
        for other in long.entity.namings[:10]
        for first, second in [sorted((one, other))]
    )


def _participant(frame: EventCandidate, candidate: ParticipantCandidate) -> Participant:
    page, stated, role = frame.clues.page, frame.clues.stated, candidate.entity.role
    first, last = candidate.naming[:2]
    span = page.text.span(first, last + 1)
    ruled = (
        one for one in frame.ruled.participants if one.span and one.span.start < span.end and span.start < one.span.end
    )
    return Participant(
        role,
        " ".join(span.text.split()),
        page.citable(span),
        attribution=next((one.attribution for one in ruled if one.role == role and one.attribution), None),
        actor=stated.known_name(first, last) or None,
    )

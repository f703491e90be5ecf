"""Greedy decoding: choosing an event's participants from scored candidates, without duplicates."""

from collections import Counter
from collections.abc import Sequence

from chainapp.events import ROLES, Participant
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import with_odds_times
from chainapp.extraction.trained.participants import ParticipantCandidate

THRESHOLD = 0.33
_BEST_GUESS = 0.15  # the summed probability of a role's candidates, for an event that would otherwise have nobody
_RUNNER_UP = 0.05
_MOST_RUNNERS_UP = 6
# "FMLN guerrillas" are the perpetrators, and the "FMLN" in it is their organization. These roles share no words.
_EXCLUSIVE = ({"target", "weapon"}, {"perpetrator", "affected"}, {"perpetrator", "victim"})


def decode_participants(
    candidate: EventCandidate, options: Sequence[ParticipantCandidate], probabilities: Sequence[float], wariness: float
) -> tuple[tuple[Participant, ...], tuple[Participant, ...]]:
    """The participants above the threshold, and the runners-up, each in order of probability."""
    ranked = sorted(zip(probabilities, options, strict=True), key=lambda pair: -pair[0])
    pooled = {role: sum(probability for probability, option in ranked if option.entity.role == role) for role in ROLES}
    threshold, best_guess = (with_odds_times(probability, wariness) for probability in (THRESHOLD, _BEST_GUESS))
    chosen: list[ParticipantCandidate] = []
    passed_over: list[ParticipantCandidate] = []
    for probability, option in (pair for pair in ranked if pair[0] > _RUNNER_UP):
        is_likely = probability >= threshold or (not chosen and pooled[option.entity.role] >= best_guess)
        is_new = is_likely and not any(_repeats(candidate, option, other) for other in chosen)
        (chosen if is_new else passed_over).append(option)
    return (
        tuple(_participant(candidate, option) for option in chosen),
        tuple(_participant(candidate, option) for option in passed_over[:_MOST_RUNNERS_UP]),
    )


def _repeats(candidate: EventCandidate, one: ParticipantCandidate, other: ParticipantCandidate) -> bool:
    overlaps = one.mention.overlaps(other.mention)
    if one.entity.role != other.entity.role:
        return overlaps and (one.mention[:2] == other.mention[:2] or {one.entity.role, other.entity.role} in _EXCLUSIVE)
    actors = {candidate.first_pass.rule_candidates.known_name(*option.mention[:2]) or option for option in (one, other)}
    is_alias = len(actors) == 1 or _abbreviates(candidate, one, other) or _abbreviates(candidate, other, one)
    return overlaps or is_alias or one.entity.words <= other.entity.words or other.entity.words <= one.entity.words


def _abbreviates(candidate: EventCandidate, short: ParticipantCandidate, long: ParticipantCandidate) -> bool:
    """Whether `short` is made of the initials of `long`, in any order, or stands in brackets beside it."""
    if len(long.entity.words) < 2 or len(short.entity.words) >= len(long.entity.words):
        return False
    if Counter(short.entity.key) <= Counter(word[0] for word in long.entity.key.split()):
        return True
    words = candidate.first_pass.doc.text.words
    return any(
        second.first == first.last + 2 and words[first.last + 1] in "(["
        for one in short.entity.mentions[:10]
        for other in long.entity.mentions[:10]
        for first, second in [sorted((one, other))]
    )


def _participant(candidate: EventCandidate, option: ParticipantCandidate) -> Participant:
    doc, rule_candidates, role = candidate.first_pass.doc, candidate.first_pass.rule_candidates, option.entity.role
    first, last = option.mention[:2]
    span = doc.text.span(first, last + 1)
    ruled = (
        one
        for one in candidate.ruled.participants
        if one.span and one.span.start < span.end and span.start < one.span.end
    )
    return Participant(
        role,
        " ".join(span.text.split()),
        doc.citable(span),
        attribution=next((one.attribution for one in ruled if one.role == role and one.attribution), None),
        actor=rule_candidates.known_name(first, last) or None,
    )

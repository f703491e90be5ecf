"""Features of a value's mentions, relative to an event candidate."""

from collections.abc import Callable, Sequence
from math import log1p

from chainapp.events import Event
from chainapp.extraction.trained.event_candidates import EventCandidate

MOST_OPTIONS = 15


def best_mention(candidate: EventCandidate, mentions: Sequence[range]) -> int:
    sentence_of = candidate.first_pass.doc.text.sentence_of
    return max(range(len(mentions)), key=lambda at: candidate.focus[sentence_of[mentions[at].start]])


def mention_features(candidate: EventCandidate, mentions: Sequence[range]) -> list[float]:
    """Dense features of how often and how near the event a value is mentioned. Zeros if it never is."""
    if not mentions:
        return [0] * (len(candidate.describe(0)) + 12)
    doc = candidate.first_pass.doc
    best = mentions[best_mention(candidate, mentions)]
    sentences = [doc.text.sentence_of[tokens.start] for tokens in mentions]
    return [
        1,
        log1p(len(mentions)),
        log1p(sum(candidate.focus[sentence] for sentence in set(sentences))) * 2,
        log1p(sentences[0]) / 2,
        log1p(abs(best.start - candidate.trigger)) / 2,
        not doc.in_body(mentions[-1]),
        *candidate.surroundings(best.start, best[-1]),
        *candidate.describe(doc.text.sentence_of[best.start]),
    ]


def agreement(candidate: EventCandidate, has_value: Callable[[Event], bool]) -> list[float]:
    """Whether the gazetteers give the value to this event, or to another."""
    others = (event for event in candidate.first_pass.rule_candidates.events if event is not candidate.ruled)
    return [
        2 * bool(candidate.ruled.type and has_value(candidate.ruled)),
        bool(candidate.ruled.type),
        any(map(has_value, others)),
    ]


def context_features(candidate: EventCandidate, tokens: range, reach: int = 3) -> list[str]:
    text = candidate.first_pass.doc.text
    before, after = text.before(tokens.start, reach), text.after(tokens[-1], reach)
    return [
        f"follows {before[-1:]}",
        f"follows {before[-2:]}",
        f"precedes {after[:1]}",
        f"precedes {after[:2]}",
        *(f"after {word[:6]}" for word in before),
        *(f"before {word[:6]}" for word in after),
    ]

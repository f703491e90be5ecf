"""How the mentions of a value stand to an event."""

from collections.abc import Callable, Sequence
from math import log1p

from chainapp.events import Event
from chainapp.extraction.trained.event_candidates import EventCandidate

MOST_OPTIONS = 15


def best_mention(frame: EventCandidate, mentions: Sequence[range]) -> int:
    sentence_of = frame.clues.page.text.sentence_of
    return max(range(len(mentions)), key=lambda at: frame.focus[sentence_of[mentions[at].start]])


def standing(frame: EventCandidate, mentions: Sequence[range]) -> list[float]:
    """For a value that is not mentioned, as many zeros."""
    if not mentions:
        return [0] * (len(frame.describe(0)) + 12)
    page = frame.clues.page
    best = mentions[best_mention(frame, mentions)]
    sentences = [page.text.sentence_of[tokens.start] for tokens in mentions]
    return [
        1,
        log1p(len(mentions)),
        log1p(sum(frame.focus[sentence] for sentence in set(sentences))) * 2,
        log1p(sentences[0]) / 2,
        log1p(abs(best.start - frame.trigger)) / 2,
        not page.in_body(mentions[-1]),
        *frame.surroundings(best.start, best[-1]),
        *frame.describe(page.text.sentence_of[best.start]),
    ]


def agreement(frame: EventCandidate, has_value: Callable[[Event], bool]) -> list[float]:
    """Whether the gazetteers give the value to this event, or to another."""
    others = (event for event in frame.clues.stated.events if event is not frame.ruled)
    return [2 * bool(frame.ruled.type and has_value(frame.ruled)), bool(frame.ruled.type), any(map(has_value, others))]


def context(frame: EventCandidate, tokens: range, reach: int = 3) -> list[str]:
    text = frame.clues.page.text
    before, after = text.before(tokens.start, reach), text.after(tokens[-1], reach)
    return [
        f"follows {before[-1:]}",
        f"follows {before[-2:]}",
        f"precedes {after[:1]}",
        f"precedes {after[:2]}",
        *(f"after {word[:6]}" for word in before),
        *(f"before {word[:6]}" for word in after),
    ]

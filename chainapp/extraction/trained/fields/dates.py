"""Candidates for an event's date: a stated one, the day of writing, by that day, or unknown."""

from collections import defaultdict
from math import log1p

from chainapp.events import DateRange
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import Features
from chainapp.extraction.trained.fields.mentions import (
    MOST_OPTIONS,
    agreement,
    best_mention,
    context_features,
    mention_features,
)

_KINDS = ("stated", "by the day", "on the day", "unknown")


def options(candidate: EventCandidate) -> list[tuple[DateRange | None, Features]]:
    first_pass, text = candidate.first_pass, candidate.first_pass.doc.text
    day, by_range = first_pass.rule_candidates.day_of(candidate.anchor), defaultdict(list)
    for date in first_pass.rule_candidates.dates:
        if date.span:
            by_range[date.start, date.end].append((date, text.tokens_in(date.span)))
    ranked = []
    for dates in by_range.values():
        mentions = [tokens for _, tokens in dates]
        date, tokens = dates[best_mention(candidate, mentions)]
        ranked.append((candidate.focus[text.sentence_of[tokens.start]], date, tokens, mentions))
    ranked = sorted(ranked, key=lambda option: -option[0])[:MOST_OPTIONS]
    top_focus = ranked[0][0] if ranked else 0
    shared = [
        day is None,
        log1p(len(ranked)),
        top_focus * 2,
        top_focus / candidate.focus[candidate.anchor],
    ]
    shared += [*candidate.describe(candidate.anchor)[:1], log1p(candidate.anchor) / 2, log1p(len(text.sentences)) / 2]

    found: list[tuple[DateRange | None, Features]] = []
    for rank, (focus, date, tokens, mentions) in enumerate(ranked):
        wording = [word if word.isalpha() else "0" for word in text.words[tokens.start : tokens.stop]]
        names = [
            f"says {wording}",
            *(f"has {word}" for word in wording),
            f"on {date.end}",
            *context_features(candidate, tokens),
        ]
        names += [f"{subject} on {date.end}" for subject in candidate.subjects]
        numbers = [
            *_kind("stated"),
            *_rule_agreement(date, candidate),
            *shared,
            *_age(date, candidate),
            log1p(rank),
            focus / top_focus,
        ]
        found.append((date, (names, [*numbers, *mention_features(candidate, mentions)])))

    unstated: dict[str, DateRange | None] = {"unknown": None}
    if day:
        unstated["by the day"] = DateRange(None, day)
        if (day, day) not in by_range:
            unstated["on the day"] = DateRange(day, day)
    nearest = [found[0][1][0][0], *context_features(candidate, ranked[0][2])[:4]] if ranked else []
    for kind, value in unstated.items():
        cues = [candidate.type, *nearest, *candidate.wording]
        numbers = [
            *_kind(kind),
            *_rule_agreement(value, candidate),
            *shared,
            *_age(ranked[0][1] if ranked else None, candidate),
            0,
            0,
            *mention_features(candidate, ()),
        ]
        found.append((value, ([f"{kind} {cue}" for cue in cues], numbers)))
    return found


def _kind(kind: str) -> list[bool]:
    return [kind == other for other in _KINDS]


def _rule_agreement(date: DateRange | None, candidate: EventCandidate) -> list[float]:
    return agreement(
        candidate, lambda event: (event.date and event.date.but(span=None)) == (date and date.but(span=None))
    )


def _age(date: DateRange | None, candidate: EventCandidate) -> list[float]:
    if date is None:
        return [0] * 6
    day = candidate.first_pass.rule_candidates.day_of(candidate.anchor)
    days = (day - date.end).days if day else 1
    length = (date.end - (date.start or date.end)).days
    return [days < 0, days == 0, days == 1, log1p(max(days, 0)) / 3, length > 0, log1p(length) / 3]

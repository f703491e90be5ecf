"""When it happened: on a date that the text states, on the day of writing, by that day, or at no known time."""

from collections import defaultdict
from math import log1p

from chainapp.events import DateRange
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import Features
from chainapp.extraction.trained.fields.mentions import MOST_OPTIONS, agreement, best_mention, context, standing

_KINDS = ("stated", "by the day", "on the day", "unknown")


def options(frame: EventCandidate) -> list[tuple[DateRange | None, Features]]:
    clues, text = frame.clues, frame.clues.page.text
    stated = defaultdict(list)
    for date in clues.stated.dates:
        if date.span:
            stated[date.start, date.end].append((date, text.tokens_in(date.span)))
    ranked = []
    for dates in stated.values():
        mentions = [tokens for _, tokens in dates]
        date, tokens = dates[best_mention(frame, mentions)]
        ranked.append((frame.focus[text.sentence_of[tokens.start]], date, tokens, mentions))
    ranked = sorted(ranked, key=lambda option: -option[0])[:MOST_OPTIONS]
    top_focus = ranked[0][0] if ranked else 0
    shared = [clues.stated.day is None, log1p(len(ranked)), top_focus * 2, top_focus / frame.focus[frame.anchor]]
    shared += [*frame.describe(frame.anchor)[:1], log1p(frame.anchor) / 2, log1p(len(text.sentences)) / 2]

    found: list[tuple[DateRange | None, Features]] = []
    for rank, (focus, date, tokens, mentions) in enumerate(ranked):
        wording = [word if word.isalpha() else "0" for word in text.words[tokens.start : tokens.stop]]
        names = [f"says {wording}", *(f"has {word}" for word in wording), f"on {date.end}", *context(frame, tokens)]
        names += [f"{subject} on {date.end}" for subject in frame.subjects]
        numbers = [*_kind("stated"), *_ruling(date, frame), *shared, *_age(date, frame), log1p(rank), focus / top_focus]
        found.append((date, (names, [*numbers, *standing(frame, mentions)])))

    unstated: dict[str, DateRange | None] = {"unknown": None}
    if clues.stated.day:
        unstated["by the day"] = DateRange(None, clues.stated.day)
        if (clues.stated.day, clues.stated.day) not in stated:
            unstated["on the day"] = DateRange(clues.stated.day, clues.stated.day)
    nearest = [found[0][1][0][0], *context(frame, ranked[0][2])[:4]] if ranked else []
    for kind, value in unstated.items():
        cues = [frame.type, *nearest, *frame.wording]
        numbers = [
            *_kind(kind),
            *_ruling(value, frame),
            *shared,
            *_age(ranked[0][1] if ranked else None, frame),
            0,
            0,
            *standing(frame, ()),
        ]
        found.append((value, ([f"{kind} {cue}" for cue in cues], numbers)))
    return found


def _kind(kind: str) -> list[bool]:
    return [kind == other for other in _KINDS]


def _ruling(date: DateRange | None, frame: EventCandidate) -> list[float]:
    return agreement(frame, lambda event: (event.date and event.date.but(span=None)) == (date and date.but(span=None)))


def _age(date: DateRange | None, frame: EventCandidate) -> list[float]:
    if date is None:
        return [0] * 6
    days = (frame.clues.stated.day - date.end).days if frame.clues.stated.day else 1
    length = (date.end - (date.start or date.end)).days
    return [days < 0, days == 0, days == 1, log1p(max(days, 0)) / 3, length > 0, log1p(length) / 3]

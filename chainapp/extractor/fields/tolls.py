"""How many were killed or wounded: a toll that the text states, another of its numbers, none, or unknown."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log1p

from chainapp.events import Event, Span
from chainapp.events.event import Value
from chainapp.extractor.fields.mentions import MOST_OPTIONS, best_mention, context, standing
from chainapp.extractor.frames import Frame
from chainapp.extractor.rows import Features
from chainapp.text.tolls import Kind


class Figure(Value, frozen=True):
    count: int
    span: Span | None


@dataclass(frozen=True)
class Toll:
    kind: Kind
    other_kind: Kind

    def is_right(self, figure: Figure | None, label: Event) -> bool:
        return (figure and figure.count) in (getattr(label, self.kind), *getattr(label.also, self.kind))

    def options(self, frame: Frame) -> list[tuple[Figure | None, Features]]:
        clues, text = frame.clues, frame.clues.page.text
        firm, loose = _support(frame, self.kind, is_firm=True), _support(frame, self.kind, is_firm=False)
        other = _support(frame, self.other_kind, is_firm=True) + _support(frame, self.other_kind, is_firm=False)
        stated = defaultdict(list)
        for toll in clues.tolls:
            if toll.kind == self.kind:
                stated[toll.count].append(toll.tokens)
        numbers = defaultdict(list)
        for count, tokens in clues.numbers:
            numbers[count].append(tokens)
        # "Five were shot, one fatally" leaves four wounded.
        apart = max(other, key=other.__getitem__, default=0)
        remainders = [count - apart for count in loose if count > apart]
        counts = [*dict.fromkeys([0, *dict((firm + loose).most_common(5)), *remainders[:3], *numbers])][:MOST_OPTIONS]
        top = max((firm + loose).values(), default=0)
        shared = [log1p(top) * 2, log1p(max(firm.values(), default=0)) * 2, log1p(other.total()), log1p(len(stated))]

        def option(count: int | None) -> tuple[Figure | None, Features]:
            key, total = (-1, -1) if count is None else (count, count + apart if apart else -1)
            mentions = stated.get(key) or numbers.get(key, [])
            evidence = firm[key], loose[key], other[key], firm[total], loose[total], len(numbers.get(total, ())) / 2
            dense = [
                count is None,
                count == 0,
                count == 1,
                log1p(count or 0) / 2,
                *shared,
                *(log1p(support) * 2 for support in evidence),
                *(support > 0 for support in evidence),
                (firm[key] + loose[key]) / (top or 1),
                key == max(firm, default=None),
                key == max(stated, default=None),
                key == next(iter(stated), None),
                log1p(len(numbers.get(key, ()))),
                *standing(frame, mentions),
            ]
            cues = {name for tokens in numbers.get(key, [])[:4] for name in context(frame, tokens, 4)}
            cues |= {f"total {name}" for tokens in numbers.get(total, [])[:3] for name in context(frame, tokens)[2:4]}
            best = mentions[best_mention(frame, mentions)] if mentions else None
            figure = None if count is None else Figure(count, best and text.span(best.start, best.stop))
            return figure, ([f"is {count}", f"{frame.type} {count and 'some'}", *sorted(cues)], dense)

        return [option(count) for count in (None, *counts)]


def _support(frame: Frame, kind: Kind, is_firm: bool) -> Counter[int]:
    """For each count, how much the sentences that give it as a toll have to do with the event."""
    support: Counter[int] = Counter()
    for toll in frame.clues.tolls:
        if (toll.kind, toll.is_firm) == (kind, is_firm):
            sentence = frame.clues.page.text.sentence_of[toll.tokens.start]
            support[toll.count] += frame.focus[sentence] + 0.3 * (sentence in frame.sentences)
    return support


KILLED, WOUNDED = Toll("killed", "wounded"), Toll("wounded", "killed")

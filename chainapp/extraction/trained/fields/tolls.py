"""Candidates for the number killed or wounded: a stated toll, another number in the text, zero, or unknown."""

from collections import Counter, defaultdict
from math import log1p

from chainapp.events import Event, Span
from chainapp.events.comparison import toll_credit
from chainapp.events.event import Value
from chainapp.extraction.trained.event_candidates import EventCandidate
from chainapp.extraction.trained.features import Features
from chainapp.extraction.trained.fields.mentions import (
    MOST_OPTIONS,
    agreement,
    best_mention,
    context_features,
    mention_features,
)
from chainapp.nlp.tolls import Kind
from chainapp.nlp.wording import Wording

_NO_COUNT = -1
_CUES = {"killed": ("deaths", "dying", "dead"), "wounded": ("wounding", "hurt")}
_MOST_CUED = 5


class Figure(Value, frozen=True):
    count: int
    span: Span | None


def credit(kind: Kind, figure: Figure | None, label: Event) -> float:
    return toll_credit(kind, figure.count if figure else None, label)


def options(kind: Kind, candidate: EventCandidate) -> list[tuple[Figure | None, Features]]:
    tally = _Tally(candidate, kind)
    return [(tally.figure(count), tally.features(count)) for count in (None, *tally.counts())]


class _Tally:
    """All the counts in a text, each with how strongly it is tied to one toll of one event."""

    def __init__(self, candidate: EventCandidate, kind: Kind) -> None:
        self.candidate, self.kind = candidate, kind
        doc = candidate.first_pass.doc
        self.firm, self.loose, self.other = Counter[int](), Counter[int](), Counter[int]()
        self.toll_mentions, self.numbers = defaultdict[int, list[range]](list), defaultdict[int, list[range]](list)
        self.leading: set[tuple[int, bool]] = set()  # counts in the title or lead, and whether they are of this kind
        for toll in candidate.first_pass.rule_candidates.tolls:
            sentence = doc.text.sentence_of[toll.tokens.start]
            support = self.other if toll.kind != kind else self.firm if toll.is_firm else self.loose
            support[toll.count] += candidate.focus[sentence] + 0.3 * (sentence in candidate.sentences)  # type: ignore[assignment]
            if toll.kind == kind:
                self.toll_mentions[toll.count].append(toll.tokens)
            if sentence == candidate.sentences.start or not doc.in_body(toll.tokens):
                self.leading.add((toll.count, toll.kind == kind))
        for count, tokens in candidate.first_pass.rule_candidates.numbers:
            self.numbers[count].append(tokens)
        # "Five were shot, one fatally" leaves four wounded: the five is a whole, from which the one stands apart.
        self.apart = max(self.other, key=self.other.__getitem__, default=0)
        self.both = self.firm + self.loose

    def counts(self) -> list[int]:
        likeliest = [count for count, _ in self.both.most_common(5)]
        remainders = [count - self.apart for count in likeliest if count > self.apart]
        ruled = getattr(self.candidate.ruled, self.kind) or 0
        small_first = sorted(self.numbers, key=lambda count: count > 15)
        offered = [*dict.fromkeys([0, ruled, *likeliest, *remainders, *small_first])][:MOST_OPTIONS]
        # A text that is full of figures may give the toll in words that the rules miss: "539 related deaths".
        crowded_out = (count for count in self.numbers if count not in offered and self._is_cued(count))
        return [*offered, *sorted(crowded_out, reverse=True)[:_MOST_CUED]]

    def figure(self, count: int | None) -> Figure | None:
        if count is None:
            return None
        mentions = self._mentions(count)
        best = mentions[best_mention(self.candidate, mentions)] if mentions else None
        return Figure(count, self.candidate.first_pass.doc.text.span(best.start, best.stop) if best else None)

    def features(self, count: int | None) -> Features:
        candidate, key = self.candidate, _NO_COUNT if count is None else count
        whole = key + self.apart if self.apart and count is not None else _NO_COUNT
        occurrences, wholes = self.numbers.get(key, []), self.numbers.get(whole, [])
        evidence = (
            self.firm[key],
            self.loose[key],
            self.other[key],
            self.firm[whole],
            self.loose[whole],
            len(wholes) / 2,
        )
        top = max(self.both.values(), default=0)
        numbers = [
            *(count == special for special in (None, 0, 1)),
            log1p(count or 0) / 2,
            *(log1p(support) * 2 for support in (top, max(self.firm.values(), default=0), *evidence)),
            *(support > 0 for support in evidence),
            *((one, is_own) in self.leading for one in (key, whole) for is_own in (True, False)),
            any(is_own for _, is_own in self.leading),
            log1p(self.other.total()),
            log1p(len(self.toll_mentions)),
            self.both[key] / (top or 1),
            *(
                key == one
                for one in (
                    max(self.firm, default=0),
                    max(self.toll_mentions, default=0),
                    next(iter(self.toll_mentions), 0),
                )
            ),
            log1p(len(occurrences)),
            any(not candidate.first_pass.doc.in_body(tokens) for tokens in occurrences),
            *agreement(candidate, lambda event: getattr(event, self.kind) == count),
            *mention_features(candidate, self._mentions(key)),
        ]
        cues = {
            cue for tokens in (*occurrences[:3], *occurrences[-1:]) for cue in context_features(candidate, tokens, 4)
        }
        cues |= {f"whole {cue}" for tokens in wholes[:3] for cue in context_features(candidate, tokens)[2:4]}
        return [f"is {count}", f"{candidate.type} {'some' if count else count}", *sorted(cues)], numbers

    def _is_cued(self, count: int) -> bool:
        doc = self.candidate.first_pass.doc
        wording = Wording(doc.text, doc.context.language)
        return any(wording.has_any(wording.around(at, 0, 5), *_CUES[self.kind]) for at in self.numbers[count][:5])

    def _mentions(self, count: int) -> list[range]:
        return self.toll_mentions.get(count) or self.numbers.get(count, [])

"""Dividing a sentence among the events that it tells of."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from chainapp.gazetteers.kinship import common_type
from chainapp.gazetteers.modality import Status, is_definite, is_finite, status_of
from chainapp.gazetteers.plausibility import LIKELY, Judge
from chainapp.gazetteers.reading import Reading
from chainapp.gazetteers.triggers import Hit

_DOUBTFUL = -2.0  # odds below which a trigger does not even refer back to an event


@dataclass
class Clause:
    """A stretch of a sentence, about one event or, without triggers, about none in particular."""

    tokens: range
    hits: list[Hit] = field(default_factory=list)
    type: str = ""
    odds: float = _DOUBTFUL
    status: Status = Status.REAL

    @property
    def trigger(self) -> Hit:
        """The one that best shows the type."""
        return min(self.hits, key=lambda hit: (hit.type != self.type, hit.is_weak))

    @property
    def is_likely(self) -> bool:
        return self.odds > LIKELY and self.status is Status.REAL


def clauses_of(reading: Reading, hits: list[Hit]) -> Iterator[Clause]:
    """All of the text, in order."""
    text, judge = reading.text, Judge(reading)
    by_sentence = {
        number: list(found) for number, found in groupby(hits, key=lambda hit: text.sentence_of[hit.tokens.start])
    }
    for number, sentence in enumerate(text.sentences):
        senses = groupby(by_sentence.get(number, ()), key=lambda hit: hit.tokens.start)
        seeds = [seed for _, rivals in senses if (seed := _seed(reading, judge, list(rivals)))]
        yield from _spread(reading, _joined(reading, seeds), sentence) if seeds else [Clause(sentence)]


def _seed(reading: Reading, judge: Judge, rivals: list[Hit]) -> Clause | None:
    """A clause of just one trigger, in its likeliest sense."""
    is_noun = (
        reading.skip_back(rivals[0].tokens.start, "articles", "definite") < rivals[0].tokens.start
        and reading.language != "es"
    )
    is_noun = is_noun or not any(
        is_finite(reading, hit) or reading.text.word(hit.tokens.start - 1) == "to" for hit in rivals
    )
    has_both = len({(hit.type, hit.kind) for hit in rivals}) > len({hit.type for hit in rivals})
    rivals = [hit for hit in rivals if not has_both or (hit.kind == "noun") == is_noun or hit.is_weak]
    odds, hit = max(((judge.odds(hit), hit) for hit in rivals), key=lambda pair: pair[0], default=(_DOUBTFUL, None))
    return Clause(hit.tokens, [hit], hit.type, odds, status_of(reading, hit)) if hit and odds > _DOUBTFUL else None


def _joined(reading: Reading, seeds: list[Clause]) -> list[Clause]:
    clauses = [seeds[0]]
    for number, seed in enumerate(seeds[1:], 1):
        last = clauses[-1]
        limit = seeds[number + 1].tokens.start if number + 1 < len(seeds) else reading.around(seed.tokens, 0, 30).stop
        if _is_a_reason(reading, last, seed):
            seed.status = Status.BACKGROUND
        type_ = _shared_type(reading, last, seed, limit)
        if type_ and seed.status is Status.UNREAL and last.hits[-1].kind == "noun" and seed.hits[0].kind == "verb":
            last.status = (
                Status.UNREAL if seed.tokens.start - last.tokens.stop <= 4 else last.status
            )  # "the bomb did not explode"
        if type_ and (seed.status is last.status or (last.status is not Status.REAL and _is_predicate(last, seed))):
            last.tokens, last.type = range(last.tokens.start, max(seed.tokens.stop, last.tokens.stop)), type_
            last.hits += seed.hits
            last.odds = max(last.odds, seed.odds) + 0.3 * (len(last.hits) <= 3)
        elif seed.odds > LIKELY or seed.status is not Status.REAL:
            clauses.append(seed)
    return clauses


def _is_predicate(subject: Clause, verb: Clause) -> bool:
    return verb.tokens.start - subject.tokens.stop <= 2


def _is_a_reason(reading: Reading, earlier: Clause, later: Clause) -> bool:
    """ "arrested over the bombing", "a protest against kidnappings"."""
    if earlier.type not in {"arrest", "protest", "strike", "riot"} or later.type in {earlier.type, "trafficking"}:
        return False
    lead = range(max(earlier.tokens.stop, later.tokens.start - 6), later.tokens.start)
    return later.status is Status.REAL and not is_finite(reading, later.hits[0]) and reading.has("charges", lead)


def _shared_type(reading: Reading, earlier: Clause, later: Clause, limit: int) -> str | None:
    type_ = common_type(earlier.type, later.type)
    if later.hits[0].is_weak and (type_ or later.hits[0].kind == "noun") and not earlier.trigger.is_weak:
        type_ = type_ if earlier.type == "attack" and type_ else earlier.type
    if earlier.trigger.is_weak and earlier.type == "attack":  # "killed" says less than whatever follows
        type_ = later.type if later.type not in {"arrest", "protest"} else None
    if not type_ or is_definite(reading, later.hits[0]):
        return type_
    cut = _cut(reading, earlier, later)
    left, right = range(reading.around(earlier.tokens, 30, 0).start, cut), range(cut, limit)
    is_coordinated = reading.starts("and", cut) or reading.text.words[cut] in {
        ";",
        "while",
        "mientras",
        "tandis",
        "after",
        "tras",
        "apres",
    }
    places = [
        {m.place.name for m in reading.sites(side) if m.role == "site" and m.place.precision in {"town", "near", None}}
        for side in (left, right)
    ]
    days = [{when.end for when in reading.dates.within(side)} for side in (left, right)]
    is_apart = any(one and other and one.isdisjoint(other) for one, other in (places, days))
    return None if is_apart and (is_coordinated or (all(places) and all(days))) else type_


def _cut(reading: Reading, earlier: Clause, later: Clause) -> int:
    """The token at which the later of two clauses begins."""
    between = range(earlier.tokens.stop, later.tokens.start)
    words = reading.text.words
    joints = [tokens.start for tokens in reading.found("clause", between) if words[tokens.start] != "killing"]
    conjunctions = [tokens.start for tokens in reading.found("and", between)]
    commas = [index for index in between if words[index] == ","]
    if joints and (words[joints[-1]] == ";" or not conjunctions or joints[-1] > conjunctions[-1]):
        return joints[-1]
    last_toll = max((toll.cue for toll in reading.tolls.within(between)), default=0)
    after_place = [index for index in conjunctions if reading.sites(range(between.start, index)) or index > last_toll]
    return (after_place or conjunctions or commas or [later.tokens.start])[
        -1
        if not after_place
        else 0
        if reading.sites(range(between.start, after_place[0])) and after_place[0] > last_toll
        else -1
    ]


def _spread(reading: Reading, clauses: list[Clause], sentence: range) -> list[Clause]:
    cuts = [sentence.start, *(_cut(reading, earlier, later) for earlier, later in pairwise(clauses)), sentence.stop]
    for clause, (first, stop) in zip(clauses, pairwise(cuts), strict=True):
        clause.tokens = range(first, stop)
    return clauses

"""Dividing a sentence among the events that it tells of."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from chainapp.extraction.rules.grammar import is_definite, is_finite, likelier_kind
from chainapp.extraction.rules.modality import Status, status_of
from chainapp.extraction.rules.names import Register
from chainapp.extraction.rules.plausibility import LIKELY, Judge
from chainapp.extraction.rules.reading import RuleContext
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import BLAMELESS, CIVIL, HARMLESS, common_type

_DOUBTFUL = -2.0  # odds below which a trigger does not even refer back to an event
_REACH = 30  # tokens
_MOST_TRIGGERS = 8  # in one clause


@dataclass(eq=False)
class Clause:
    """A stretch of a sentence, about one event or, without triggers, about none in particular."""

    tokens: range
    hits: list[Hit] = field(default_factory=list)
    type: str = ""
    odds: float = _DOUBTFUL
    status: Status = Status.REAL
    is_parallel: bool = False  # it borrows the trigger of the clause before: "... and two in Basra"

    @property
    def trigger(self) -> Hit:
        """The one that best shows the type."""
        return min(self.hits, key=lambda hit: (hit.type != self.type, hit.is_weak))

    @property
    def is_mere_harm(self) -> bool:
        """Whether it says no more than "killed"."""
        return self.type == "attack" and self.trigger.is_weak

    @property
    def is_worth_a_clause(self) -> bool:
        """What is denied or recalled gets one too, which keeps its toll and place away from the real event."""
        if self.status is Status.REAL:
            return self.odds > LIKELY
        return self.status is Status.BACKGROUND or not self.trigger.is_weak

    @property
    def anchor(self) -> int:
        return max(self.trigger.tokens.start, self.tokens.start) if self.hits else self.tokens.start


def clauses_of(reading: RuleContext, hits: list[Hit], register: Register) -> list[Clause]:
    """All of the text, in order, or nothing if it has no triggers."""
    return list(_clauses(reading, hits, Judge(reading, register))) if hits else []


def _clauses(reading: RuleContext, hits: list[Hit], judge: Judge) -> Iterator[Clause]:
    text = reading.text
    seeds: list[Clause] = []
    for _, rivals in groupby(hits, key=lambda hit: hit.tokens.start):
        seeds += filter(None, [_seed(reading, judge, list(rivals), is_first=not seeds)])
    grouped = groupby(seeds, key=lambda seed: text.sentence_of[seed.tokens.start])
    by_sentence = {number: list(found) for number, found in grouped}
    for number, sentence in enumerate(text.sentences):
        if number not in by_sentence:
            yield Clause(sentence)
            continue
        clauses = _joined(reading, by_sentence[number])
        if clauses[0].type in HARMLESS and (opening := _before_the_harmless(reading, clauses[0], sentence)):
            yield Clause(opening)
            sentence = range(opening.stop, sentence.stop)
        cuts = [sentence.start, *(_cut(reading, *pair) for pair in pairwise(clauses)), sentence.stop]
        for clause, (first, stop) in zip(clauses, pairwise(cuts), strict=True):
            yield from _parallels(reading, replace(clause, tokens=range(first, stop)))


def _before_the_harmless(reading: RuleContext, clause: Clause, sentence: range) -> range:
    """In "eleven died and 567 were arrested", the toll follows up an earlier event and is no part of the arrest."""
    before = range(sentence.start, clause.tokens.start)
    tolls = reading.casualties(before)
    joints = reading.found("and", range(tolls[-1].cue, before.stop)) if tolls else []
    return range(sentence.start, joints[-1].start if joints else sentence.start)


def _seed(reading: RuleContext, judge: Judge, rivals: list[Hit], is_first: bool) -> Clause | None:
    """A clause of just one trigger, in its likeliest sense."""
    verb = next((hit for hit in rivals if hit.kind == "verb"), None)
    kind: str = rivals[0].kind
    if verb and any(hit.kind == "noun" for hit in rivals):
        kind = likelier_kind(reading, verb)
        # Spanish tells "incendió" from "incendio". Elsewhere a guess may be wrong, so other types stay in the running.
        settled = {hit.type for hit in rivals if hit.kind == kind or reading.language == "es"}
        rivals = [hit for hit in rivals if hit.kind == kind or hit.type not in settled]

    def merit(sense: tuple[float, Hit]) -> tuple[float, bool]:
        """With nothing else to go on, a noun such as "choque" is an accident."""
        odds, hit = sense
        return odds + (hit.kind == kind), hit.kind == "noun" and hit.type in BLAMELESS

    odds, hit = max(((judge.odds(hit), hit) for hit in rivals), key=merit)
    if not is_first and _stops_the_culprit(reading, hit):
        hit = replace(hit, type="attack", is_weak=True)
    return Clause(hit.tokens, [hit], hit.type, odds, status_of(reading, hit, is_first)) if odds > _DOUBTFUL else None


def _stops_the_culprit(reading: RuleContext, hit: Hit) -> bool:
    """A stabbing is not made a shooting by "the attacker was shot dead" or "police shot him"."""
    first, stop = hit.tokens.start, hit.tokens.stop
    subject = reading.skip_back(first, "passive", "adverbs")
    if reading.is_passive(first) or reading.starts("passive", first):
        is_stopped = reading.precedes("culprit", subject) or reading.has("forces", range(stop, stop + 3))
    else:
        is_stopped = reading.precedes("forces", subject) and reading.has_any(range(first, stop + 2), "culprit", "him")
    return hit.type == "shooting" and hit.kind == "verb" and is_stopped


def _joined(reading: RuleContext, seeds: list[Clause]) -> list[Clause]:
    """Merges the triggers that tell of one event: "a bomb exploded, killing two"."""
    clauses = seeds[:1]
    limits = [*(seed.tokens.start for seed in seeds[2:]), reading.around(seeds[-1].tokens, 0, _REACH).stop]
    for seed, limit in zip(seeds[1:], limits, strict=False):
        last = clauses[-1]
        if _is_a_reason(reading, last, seed):
            seed.status = Status.BACKGROUND
        type_ = _shared_type(reading, last, seed, limit)
        is_subject_and_verb = (last.hits[-1].kind, seed.hits[0].kind) == ("noun", "verb")
        is_predicate = is_subject_and_verb and seed.tokens.start - last.tokens.stop <= 4
        if type_ and is_predicate and last.status is not Status.UNREAL:  # "the bomb did not explode"
            last.status = seed.status
        if type_ and (seed.status is last.status or is_predicate):
            last.tokens, last.type = range(last.tokens.start, max(seed.tokens.stop, last.tokens.stop)), type_
            last.hits = [*last.hits, *seed.hits][:_MOST_TRIGGERS]
            last.odds = max(last.odds, seed.odds) + 0.3 * (len(last.hits) <= 3)
        elif seed.is_worth_a_clause:
            clauses.append(seed)
    return clauses


def _is_a_reason(reading: RuleContext, earlier: Clause, later: Clause) -> bool:
    """As in "arrested over the bombing", "protested the killing" and "in revenge for an ambush"."""
    if later.status is not Status.REAL or is_finite(reading, later.hits[0]):
        return False
    lead = range(max(earlier.tokens.stop, later.tokens.start - 6), later.tokens.start)
    if reading.has("revenge", lead):
        return True
    if earlier.type not in CIVIL or later.type in {earlier.type, "trafficking"}:
        return False
    is_object = earlier.type == "protest" and len(lead) <= 2 and reading.starts("definite", lead.start)
    has_toll = earlier.type == "arrest" and reading.casualties(reading.around(later.tokens, 0, 12))
    return is_object or (not has_toll and reading.has("charges", lead))


def _shared_type(reading: RuleContext, earlier: Clause, later: Clause, limit: int) -> str | None:
    type_, hit = common_type(earlier.type, later.type), later.hits[0]
    if earlier.is_mere_harm:
        type_ = later.type if later.type not in {"arrest", "protest"} else None
    elif later.is_mere_harm:
        type_ = earlier.type if earlier.type not in HARMLESS else None
    elif hit.is_weak and not earlier.trigger.is_weak and (type_ or hit.kind == "noun"):
        type_ = type_ if earlier.type == "attack" and type_ else earlier.type
    return type_ if not type_ or is_definite(reading, hit) or not _lie_apart(reading, earlier, later, limit) else None


def _lie_apart(reading: RuleContext, earlier: Clause, later: Clause, limit: int) -> bool:
    """Whether each has a town or a day of its own."""
    cut = _cut(reading, earlier, later)
    sides = range(max(reading.around(earlier.tokens, _REACH, 0).start, cut - 2 * _REACH), cut), range(cut, limit)
    is_contrast = reading.starts("while", cut)
    sites = [[site for site in reading.sites(side) if site.role == "site"] for side in sides]
    towns = [{site.place.name for site in found if site.is_town or is_contrast} for found in sites]
    days = [{when.end for when in reading.dates.within(side)} for side in sides]
    differences = [bool(one and other and one.isdisjoint(other)) for one, other in (towns, days)]
    is_coordinated = is_contrast or reading.starts("and", cut)
    return any(differences) and (is_coordinated or all((*towns, *days)))


def _cut(reading: RuleContext, earlier: Clause, later: Clause) -> int:
    """The token at which the later of two clauses begins."""
    between = range(max(earlier.tokens.stop, later.tokens.start - 2 * _REACH), later.tokens.start)
    if contrasts := reading.found("while", between):
        return contrasts[-1].start
    joints = [tokens.start for name in ("clause", "and") for tokens in reading.found(name, between)]
    commas = [index for index in between if reading.text.words[index] == ","]
    return max(joints or commas or [later.tokens.start])


def _parallels(reading: RuleContext, clause: Clause) -> list[Clause]:
    """One trigger may tell of several events: "bombs killed four in Mosul and two in Basra"."""
    cuts = {toll.cue for toll in reading.tolls.within(clause.tokens) if toll.is_parallel}
    if len(reading.dates.within(clause.tokens)) > 1:
        joints = reading.found("and", range(clause.hits[-1].tokens.stop, clause.tokens.stop))
        cuts.update(joint.start for joint in joints if _starts_new_scene(reading, joint))
    parts = [range(first, stop) for first, stop in pairwise([clause.tokens.start, *sorted(cuts), clause.tokens.stop])]
    if not cuts or not all(map(reading.sites, parts)):
        return [clause]
    return [replace(clause, tokens=part, is_parallel=bool(number)) for number, part in enumerate(parts)]


def _starts_new_scene(reading: RuleContext, joint: range) -> bool:
    """As in "they attacked Kidal on Monday and Gao on Tuesday"."""
    near = reading.around(joint, 6, 6)
    sides = range(near.start, joint.start), range(joint.stop, near.stop)
    return all(reading.dates.within(side) for side in sides) and bool(reading.sites(sides[1][:3]))

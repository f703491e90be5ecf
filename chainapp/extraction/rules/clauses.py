"""Clause segmentation: dividing a sentence among the events that it mentions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from chainapp.extraction.rules.context import RuleContext
from chainapp.extraction.rules.grammar import is_definite, is_finite, part_of_speech
from chainapp.extraction.rules.modality import Status, status_of
from chainapp.extraction.rules.names import Register
from chainapp.extraction.rules.plausibility import LIKELY, TriggerScorer
from chainapp.extraction.rules.triggers import Hit
from chainapp.extraction.rules.type_compatibility import BLAMELESS, CIVIL, HARMLESS, common_type

_DOUBTFUL = -2.0  # log-odds below which a trigger does not even refer back to an event
_REACH = 30  # tokens
_MAX_TRIGGERS = 8  # in one clause


@dataclass(eq=False)
class Clause:
    """A stretch of a sentence, about one event or, without triggers, about none in particular."""

    tokens: range
    hits: list[Hit] = field(default_factory=list)
    type: str = ""
    log_odds: float = _DOUBTFUL
    status: Status = Status.REAL
    is_parallel: bool = False  # it borrows the trigger of the clause before: "... and two in Basra"

    @property
    def trigger(self) -> Hit:
        """The trigger that best shows the clause's type: one of that type, and strong if possible."""
        return min(self.hits, key=lambda hit: (hit.type != self.type, hit.is_weak))

    @property
    def is_mere_harm(self) -> bool:
        """Whether the clause says only that people were harmed ("killed"), and not how."""
        return self.type == "attack" and self.trigger.is_weak

    @property
    def is_worth_a_clause(self) -> bool:
        """Whether the trigger gets its own clause. A denied or recalled one does, to keep its toll and place apart."""
        if self.status is Status.REAL:
            return self.log_odds > LIKELY
        return self.status is Status.BACKGROUND or not self.trigger.is_weak

    @property
    def anchor(self) -> int:
        return max(self.trigger.tokens.start, self.tokens.start) if self.hits else self.tokens.start


def clauses_of(context: RuleContext, hits: list[Hit], register: Register) -> list[Clause]:
    """Divide the whole text into clauses, in order. A text with no triggers gives none."""
    return list(_clauses(context, hits, TriggerScorer(context, register))) if hits else []


def _clauses(context: RuleContext, hits: list[Hit], scorer: TriggerScorer) -> Iterator[Clause]:
    text = context.text
    seeds: list[Clause] = []
    for _, senses in groupby(hits, key=lambda hit: hit.tokens.start):
        seeds += filter(None, [_seed(context, scorer, list(senses), is_first=not seeds)])
    grouped = groupby(seeds, key=lambda seed: text.sentence_of[seed.tokens.start])
    by_sentence = {number: list(found) for number, found in grouped}
    for number, sentence in enumerate(text.sentences):
        if number not in by_sentence:
            yield Clause(sentence)
            continue
        clauses = _joined(context, by_sentence[number])
        if clauses[0].type in HARMLESS and (opening := _before_the_harmless(context, clauses[0], sentence)):
            yield Clause(opening)
            sentence = range(opening.stop, sentence.stop)
        cuts = [sentence.start, *(_cut(context, *pair) for pair in pairwise(clauses)), sentence.stop]
        for clause, (first, stop) in zip(clauses, pairwise(cuts), strict=True):
            yield from _parallels(context, replace(clause, tokens=range(first, stop)))


def _before_the_harmless(context: RuleContext, clause: Clause, sentence: range) -> range:
    """The tokens of a toll that precedes a harmless event: "eleven died" in "eleven died and 567 were arrested"."""
    before = range(sentence.start, clause.tokens.start)
    tolls = context.casualties(before)
    joints = context.found("and", range(tolls[-1].cue, before.stop)) if tolls else []
    return range(sentence.start, joints[-1].start if joints else sentence.start)


def _seed(context: RuleContext, scorer: TriggerScorer, senses: list[Hit], is_first: bool) -> Clause | None:
    """A clause of just one trigger, in its likeliest sense."""
    verb = next((hit for hit in senses if hit.kind == "verb"), None)
    kind: str = senses[0].kind
    if verb and any(hit.kind == "noun" for hit in senses):
        kind = part_of_speech(context, verb)
        # Spanish tells "incendió" from "incendio". Elsewhere a guess may be wrong, so other types stay in the running.
        settled = {hit.type for hit in senses if hit.kind == kind or context.language == "es"}
        senses = [hit for hit in senses if hit.kind == kind or hit.type not in settled]

    def score(sense: tuple[float, Hit]) -> tuple[float, bool]:
        """Rank a sense by log-odds and part of speech. In a tie, a noun such as "choque" is an accident."""
        log_odds, hit = sense
        return log_odds + (hit.kind == kind), hit.kind == "noun" and hit.type in BLAMELESS

    log_odds, hit = max(((scorer.log_odds(hit), hit) for hit in senses), key=score)
    if not is_first and _stops_the_culprit(context, hit):
        hit = replace(hit, type="attack", is_weak=True)
    return (
        Clause(hit.tokens, [hit], hit.type, log_odds, status_of(context, hit, is_first))
        if log_odds > _DOUBTFUL
        else None
    )


def _stops_the_culprit(context: RuleContext, hit: Hit) -> bool:
    """Whether the shots only stopped the culprit. "Police shot him" does not make a stabbing a shooting."""
    first, stop = hit.tokens.start, hit.tokens.stop
    subject = context.skip_back(first, "passive", "adverbs")
    if context.is_passive(first) or context.starts("passive", first):
        is_stopped = context.precedes("culprit", subject) or context.has("forces", range(stop, stop + 3))
    else:
        is_stopped = context.precedes("forces", subject) and context.has_any(range(first, stop + 2), "culprit", "him")
    return hit.type == "shooting" and hit.kind == "verb" and is_stopped


def _joined(context: RuleContext, seeds: list[Clause]) -> list[Clause]:
    """Merges the triggers that tell of one event: "a bomb exploded, killing two"."""
    clauses = seeds[:1]
    limits = [*(seed.tokens.start for seed in seeds[2:]), context.around(seeds[-1].tokens, 0, _REACH).stop]
    for seed, limit in zip(seeds[1:], limits, strict=False):
        last = clauses[-1]
        if _is_a_reason(context, last, seed):
            seed.status = Status.BACKGROUND
        type_ = _shared_type(context, last, seed, limit)
        is_subject_and_verb = (last.hits[-1].kind, seed.hits[0].kind) == ("noun", "verb")
        is_predicate = is_subject_and_verb and seed.tokens.start - last.tokens.stop <= 4
        if type_ and is_predicate and last.status is not Status.UNREAL:  # "the bomb did not explode"
            last.status = seed.status
        if type_ and (seed.status is last.status or is_predicate):
            last.tokens, last.type = range(last.tokens.start, max(seed.tokens.stop, last.tokens.stop)), type_
            last.hits = [*last.hits, *seed.hits][:_MAX_TRIGGERS]
            last.log_odds = max(last.log_odds, seed.log_odds) + 0.3 * (len(last.hits) <= 3)
        elif seed.is_worth_a_clause:
            clauses.append(seed)
    return clauses


def _is_a_reason(context: RuleContext, earlier: Clause, later: Clause) -> bool:
    """Whether the later trigger is only the reason for the earlier: "arrested over the bombing"."""
    if later.status is not Status.REAL or is_finite(context, later.hits[0]):
        return False
    lead = range(max(earlier.tokens.stop, later.tokens.start - 6), later.tokens.start)
    if context.has("revenge", lead):
        return True
    if earlier.type not in CIVIL or later.type in {earlier.type, "trafficking"}:
        return False
    is_object = earlier.type == "protest" and len(lead) <= 2 and context.starts("definite", lead.start)
    has_toll = earlier.type == "arrest" and context.casualties(context.around(later.tokens, 0, 12))
    return is_object or (not has_toll and context.has("charges", lead))


def _shared_type(context: RuleContext, earlier: Clause, later: Clause, limit: int) -> str | None:
    type_, hit = common_type(earlier.type, later.type), later.hits[0]
    if earlier.is_mere_harm:
        type_ = later.type if later.type not in {"arrest", "protest"} else None
    elif later.is_mere_harm:
        type_ = earlier.type if earlier.type not in HARMLESS else None
    elif hit.is_weak and not earlier.trigger.is_weak and (type_ or hit.kind == "noun"):
        type_ = type_ if earlier.type == "attack" and type_ else earlier.type
    return type_ if not type_ or is_definite(context, hit) or not _lie_apart(context, earlier, later, limit) else None


def _lie_apart(context: RuleContext, earlier: Clause, later: Clause, limit: int) -> bool:
    """Whether each of two clauses has a town or a day of its own."""
    cut = _cut(context, earlier, later)
    sides = range(max(context.around(earlier.tokens, _REACH, 0).start, cut - 2 * _REACH), cut), range(cut, limit)
    is_contrast = context.starts("while", cut)
    sites = [[site for site in context.sites(side) if site.role == "site"] for side in sides]
    towns = [{site.place.name for site in found if site.is_town or is_contrast} for found in sites]
    days = [{when.end for when in context.dates.within(side)} for side in sides]
    differences = [bool(one and other and one.isdisjoint(other)) for one, other in (towns, days)]
    is_coordinated = is_contrast or context.starts("and", cut)
    return any(differences) and (is_coordinated or all((*towns, *days)))


def _cut(context: RuleContext, earlier: Clause, later: Clause) -> int:
    """The token at which the later of two clauses begins."""
    between = range(max(earlier.tokens.stop, later.tokens.start - 2 * _REACH), later.tokens.start)
    if contrasts := context.found("while", between):
        return contrasts[-1].start
    joints = [tokens.start for name in ("clause", "and") for tokens in context.found(name, between)]
    commas = [index for index in between if context.text.words[index] == ","]
    return max(joints or commas or [later.tokens.start])


def _parallels(context: RuleContext, clause: Clause) -> list[Clause]:
    """Split a clause whose one trigger has several events: "bombs killed four in Mosul and two in Basra"."""
    cuts = {toll.cue for toll in context.tolls.within(clause.tokens) if toll.is_parallel}
    if len(context.dates.within(clause.tokens)) > 1:
        joints = context.found("and", range(clause.hits[-1].tokens.stop, clause.tokens.stop))
        cuts.update(joint.start for joint in joints if _starts_new_scene(context, joint))
    parts = [range(first, stop) for first, stop in pairwise([clause.tokens.start, *sorted(cuts), clause.tokens.stop])]
    if not cuts or not all(map(context.sites, parts)):
        return [clause]
    return [replace(clause, tokens=part, is_parallel=bool(number)) for number, part in enumerate(parts)]


def _starts_new_scene(context: RuleContext, joint: range) -> bool:
    """Whether an "and" leads to another place and day: "they attacked Kidal on Monday and Gao on Tuesday"."""
    near = context.around(joint, 6, 6)
    sides = range(near.start, joint.start), range(joint.stop, near.stop)
    return all(context.dates.within(side) for side in sides) and bool(context.sites(sides[1][:3]))

"""What a verdict makes of the chain that analysts were shown, and of those that were replayed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from chainapp.chain.fixed import NOVELTY
from chainapp.chain.policy.learned import NOVEL_STATE
from chainapp.chain.policy.options import ENDINGS
from chainapp.chain.policy.replay import Replayed
from chainapp.events import Event
from chainapp.feedback.scored_replay import ScoredReplay, outcome
from chainapp.feedback.setup import Setup
from chainapp.models import Document, Extraction, Replay, Run, Trace
from chainapp.registry.edit_cost import edit_cost, edits_by_field
from chainapp.registry.knowledge import current_knowledge
from chainapp.registry.preferences import grade
from chainapp.registry.verdict import PASSIVE, Verdict
from learning.experience import Outcome


class _Result(NamedTuple):
    """The events that one chain gave, and what it cost."""

    chain: str
    events: Sequence[Event]
    cpu_ms: float
    wait_ms: float
    price: float


def scores_of(document: Document, verdict: Verdict, setup: Setup) -> dict[str, Any]:
    """The fields of the document's Reward that score the chain which was used, and the expert's beside it."""
    knowledge = current_knowledge()
    comparable = knowledge.as_extracted
    verdict = verdict._replace(events=comparable(verdict.events), unjudged=comparable(verdict.unjudged))
    fields: dict[str, Any] = {}
    chains: list[Outcome] = []
    replayed = used = expert = None
    if stored := Replay.objects.filter(document=document).first():
        replayed = Replayed.from_bytes(bytes(stored.content))
        replayed = msgspec.structs.replace(replayed, extractions=list(map(comparable, replayed.extractions)))
        scored = ScoredReplay.of(replayed, verdict.events, verdict.unjudged, setup, knowledge.types)
        chains = scored.outcomes
        fields |= {"lesson": scored.to_bytes(), "policy_version": stored.policy_version}
        used, expert = _replayed(replayed, replayed.live), _replayed(replayed, replayed.expert)
    is_cost_comparable = True
    if shown := shown_extraction(document):
        run = shown.run
        wait_ms = sum(step.wait_ms for step in run.steps)
        used = _Result(run.chain, comparable(shown.events), run.cpu_ms, wait_ms, run.price)
        fields["policy_version"] = run.policy_version
        if _was_met_by_analysts(document):
            fields["field_corrections"] = edits_by_field(used.events, verdict.events, verdict.unjudged)
        # A replay runs later, on a machine under another load and with other aliases. That is no saving, and no loss.
        if _followed_expert(run, expert):
            expert = used
        elif twin := next((end for end in (replayed.ends if replayed else ()) if _alike(end.chain, run.chain)), None):
            used = used._replace(cpu_ms=twin.cpu_ms, wait_ms=twin.wait_ms)
        else:
            is_cost_comparable = False
    for prefix, result in (("", used), ("expert_", expert)):
        if result is None:
            continue
        quality = setup.quality(result.events, verdict.events, verdict.unjudged, knowledge.types)
        final = outcome(quality, len(result.events), len(verdict.events), result.cpu_ms + result.wait_ms, result.price)
        fields[f"{prefix}corrections"] = float(edit_cost(result.events, verdict.events, verdict.unjudged).edits)
        if not prefix or is_cost_comparable:
            fields |= {f"{prefix}reward": setup.rewards([final, *chains])[0], f"{prefix}cpu_ms": result.cpu_ms}
        if not prefix:
            fields |= {"chain": result.chain, "price": result.price, "outcome": grade(final)}
    return fields


def shown_extraction(document: Document) -> Extraction | None:
    """The last extraction before the first review, since a later run replaces nothing that was reviewed."""
    first = document.traces.exclude(action__in=PASSIVE).order_by("pk").values_list("created", flat=True).first()
    shown = Extraction.objects.filter(run__document=document, shown=True).select_related("run").order_by("pk")
    return (shown.filter(run__created__lte=first) if first else shown).last()


def _was_met_by_analysts(document: Document) -> bool:
    """Whether an analyst judged the extraction. An export is no review, and labels replace it unseen."""
    first = document.traces.exclude(action__in=PASSIVE).order_by("pk").values_list("action", flat=True).first()
    return first not in (None, Trace.Action.TEACH)


def _replayed(replayed: Replayed, number: int | None) -> _Result | None:
    if number is None:
        return None
    end = replayed.ends[number]
    return _Result(end.chain, replayed.extractions[end.extraction], end.cpu_ms, end.wait_ms, end.price)


def _followed_expert(run: Run, expert: _Result | None) -> bool:
    had_no_rule = not run.policy_version or any(step.state == NOVEL_STATE for step in run.steps)
    return had_no_rule or (expert is not None and _alike(run.chain, expert.chain))


def _alike(chain: str, other: str) -> bool:
    """Whether two chains differ only in steps that are nobody's choice, and that a replay may lack."""
    first, second = ([action for action in one.split() if action not in (NOVELTY, *ENDINGS)] for one in (chain, other))
    return first == second

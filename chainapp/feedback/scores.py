"""What a verdict makes of the chain that analysts were shown, and of those that were replayed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from chainapp.chain.policy.replay import Replayed
from chainapp.events import Event
from chainapp.feedback.scored_replay import ScoredReplay, outcome
from chainapp.feedback.setup import Setup
from chainapp.models import Document, Extraction, Replay
from chainapp.registry.edit_cost import edit_cost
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
    knowledge = current_knowledge()
    types, renamed = knowledge.types, knowledge.renamed
    fields: dict[str, Any] = {}
    results: dict[str, _Result] = {}  # by the prefix of their fields
    chains: list[Outcome] = []
    if stored := Replay.objects.filter(document=document).first():
        replayed = Replayed.from_bytes(bytes(stored.content))
        replayed = msgspec.structs.replace(replayed, extractions=list(map(renamed, replayed.extractions)))
        scored = ScoredReplay.of(replayed, verdict.events, verdict.unjudged, setup, types)
        chains = scored.outcomes
        fields |= {"lesson": scored.to_bytes(), "policy_version": stored.policy_version}
        for prefix, number in (("", replayed.live), ("expert_", replayed.expert)):
            if number is not None:
                end = replayed.ends[number]
                results[prefix] = _Result(
                    end.chain, replayed.extractions[end.extraction], end.cpu_ms, end.wait_ms, end.price
                )
    if shown := shown_extraction(document):
        run = shown.run
        wait_ms = sum(step.wait_ms for step in run.steps)
        results[""] = _Result(run.chain, renamed(shown.events), run.cpu_ms, wait_ms, run.price)
        fields["policy_version"] = run.policy_version
    for prefix, result in results.items():
        quality = setup.quality(result.events, verdict.events, verdict.unjudged, types)
        final = outcome(quality, len(result.events), len(verdict.events), result.cpu_ms + result.wait_ms, result.price)
        fields[f"{prefix}reward"] = setup.rewards([final, *chains])[0]
        fields[f"{prefix}corrections"] = float(edit_cost(result.events, verdict.events, verdict.unjudged).edits)
        fields[f"{prefix}cpu_ms"] = result.cpu_ms
        if not prefix:
            fields |= {"chain": result.chain, "price": result.price, "outcome": grade(final)}
    return fields


def shown_extraction(document: Document) -> Extraction | None:
    """The last extraction before the first review, since a later run replaces nothing that was reviewed."""
    first = document.traces.exclude(action__in=PASSIVE).order_by("pk").values_list("created", flat=True).first()
    shown = Extraction.objects.filter(run__document=document, shown=True).select_related("run").order_by("pk")
    return (shown.filter(run__created__lte=first) if first else shown).last()

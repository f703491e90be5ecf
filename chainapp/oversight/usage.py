"""What the latest runs called, and what analysts did last."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from chainapp.chain.episode import Step
from chainapp.chain.toolbox import Toolbox
from chainapp.models import Run, Trace
from chainapp.oversight.insight import chains_by_kind

RUNS_READ = 1000
TRACES_READ = 2000


@dataclass
class ServiceUse:
    name: str
    missing: str = ""  # why it cannot run
    contribution: float | None = None
    calls: int = 0
    failures: int = 0
    total_ms: float = 0
    price: float = 0
    last_error: str = ""
    last_failed_on: int | None = None  # a document

    @property
    def ms_per_call(self) -> float | None:
        return self.total_ms / self.calls if self.calls else None

    def count(self, step: Step, document: int) -> None:
        self.calls += 1
        self.total_ms += step.cpu_ms + step.wait_ms
        self.price += step.price
        if step.error:
            self.failures += 1
            self.last_error, self.last_failed_on = step.error, document


class Share(NamedTuple):
    label: str
    number: int
    share: float


def recent_runs() -> list[Run]:
    """Oldest first."""
    return list(Run.objects.order_by("-pk").only("document_id", "step_data", "stopped")[:RUNS_READ])[::-1]


def service_use(runs: list[Run], toolbox: Toolbox, contributions: Mapping[str, float]) -> list[ServiceUse]:
    """Each service that is installed, or that these runs called before it was removed."""
    uses = {name: ServiceUse(name, toolbox.missing.get(name, "")) for name in (*toolbox, *toolbox.missing)}
    for run in runs:
        for step in run.steps:
            if step.version:  # only a call has one
                use = uses.setdefault(step.action, ServiceUse(step.action, "No longer installed."))
                use.count(step, run.document_id)
    for use in uses.values():
        use.contribution = contributions.get(use.name)
    return list(uses.values())


def chain_shares() -> dict[str, list[Share]]:
    """By kind of document."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for kind, chain, documents in chains_by_kind():
        counts[kind][chain] = documents
    return {kind: shares(chains) for kind, chains in counts.items()}


def feedback_by_kind() -> list[Share]:
    counts = Counter(Trace.objects.order_by("-pk").values_list("action", flat=True)[:TRACES_READ])
    return shares({Trace.Action(action).label.capitalize(): number for action, number in counts.items()})


def shares(counts: Mapping[str, int]) -> list[Share]:
    """The largest first."""
    total = sum(counts.values())
    return [Share(label, number, number / total) for label, number in Counter(counts).most_common()]

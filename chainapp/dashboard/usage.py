"""What the latest runs called, and what analysts did last."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Sum
from django.utils import timezone

from chainapp.chain.episode import Step
from chainapp.chain.toolbox import Toolbox
from chainapp.dashboard.insight import chains_by_kind
from chainapp.models import Document, Run, Spending, Trace

RUNS_READ = 1000
TRACES_READ = 2000
DAYS_OF_SPENDING = 30


@dataclass
class ServiceUse:
    name: str
    missing: str = ""  # why it cannot run
    contribution: float | None = None
    calls: int = 0
    timed_calls: int = 0
    failures: int = 0
    total_ms: float = 0
    price: float = 0
    spent: float = 0  # in the last DAYS_OF_SPENDING days, with replays and `extract`
    last_error: str = ""
    last_failed_on: int | None = None  # a document

    @property
    def ms_per_call(self) -> float | None:
        return self.total_ms / self.timed_calls if self.timed_calls else None

    def count(self, step: Step, document: int) -> None:
        self.calls += 1
        self.timed_calls += 1
        self.total_ms += step.cpu_ms + step.wait_ms
        self.price += step.price
        if step.error:
            self.failures += 1
            self.last_error, self.last_failed_on = step.error, document

    def count_fatal(self, cause: str, document: int) -> None:
        self.calls += 1
        self.failures += 1
        if document >= (self.last_failed_on or 0):
            self.last_error, self.last_failed_on = cause, document


class Share(NamedTuple):
    label: str
    number: int
    share: float


def recent_runs() -> list[Run]:
    """The latest runs, oldest first."""
    return list(Run.objects.order_by("-pk").only("document_id", "step_data", "stopped")[:RUNS_READ])[::-1]


def service_use(runs: list[Run], toolbox: Toolbox, contributions: Mapping[str, float]) -> list[ServiceUse]:
    """Calls, costs and failures of each service that is installed, or that these runs called before its removal."""
    uses = {name: ServiceUse(name, toolbox.missing.get(name, "")) for name in (*toolbox, *toolbox.missing)}
    for run in runs:
        for step in run.steps:
            if step.version:  # only a call has one
                use = uses.setdefault(step.action, ServiceUse(step.action, "No longer installed."))
                use.count(step, run.document_id)
    for document, name, cause in _fatal_calls(runs[0].document_id if len(runs) == RUNS_READ else 0):
        if name in uses:
            uses[name].count_fatal(cause, document)
    spent = _recent_spending()
    for use in uses.values():
        use.contribution, use.spent = contributions.get(use.name), spent.get(use.name, 0)
    return list(uses.values())


def _fatal_calls(first_document: int) -> Iterator[tuple[int, str, str]]:
    """The document, service and cause of each call that failed a document, which has an error but no run."""
    failed = Document.objects.filter(status=Document.Status.FAILED, pk__gte=first_document).order_by("-pk")
    for document, error in reversed(failed.values_list("pk", "error")[:RUNS_READ]):
        for part in error.split("; "):
            service, _, cause = part.partition(": ")
            yield document, service, cause


def _recent_spending() -> dict[str, float]:
    recent = Spending.objects.filter(day__gt=timezone.localdate() - timedelta(days=DAYS_OF_SPENDING))
    return dict(recent.values_list("service").annotate(Sum("amount")))


def chain_shares() -> dict[str, list[Share]]:
    """Each chain's share of the latest runs, by kind of document."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for kind, chain, documents in chains_by_kind():
        counts[kind][chain] = documents
    return {kind: shares(chains) for kind, chains in counts.items()}


def feedback_by_kind() -> list[Share]:
    counts = Counter(Trace.objects.order_by("-pk").values_list("action", flat=True)[:TRACES_READ])
    return shares({Trace.Action(action).label.capitalize(): number for action, number in counts.items()})


def shares(counts: Mapping[str, int]) -> list[Share]:
    """The counts as shares of their total, the largest first."""
    total = sum(counts.values())
    return [Share(label, number, number / total) for label, number in Counter(counts).most_common()]

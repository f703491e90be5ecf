"""Playing a stream through a desk: each document is stored, processed, scored and then reviewed."""

from collections.abc import Sequence

from django.utils import timezone

from benchmarks.analyst import Analyst
from benchmarks.stream.figures import DocumentScore
from benchmarks.stream.streams import Arrival
from chainapp.chain.episode import Episode
from chainapp.chain.resource import Resource
from chainapp.chain.runner import run
from chainapp.documents.storing import store
from chainapp.errors import UserError
from chainapp.events import Event
from chainapp.jobs.kinds import KINDS, KindName
from chainapp.jobs.running import run_due
from chainapp.models import Job
from chainapp.registry.edit_cost import edits_by_field
from chainapp.registry.knowledge import current_knowledge, current_toolbox
from chainapp.registry.policy import live_policy

# These do not bear on extraction. Any other kind is run.
_SKIPPED = ("group", "corroborate", "search_web", "train_corroborator", "train_matcher", "train_ask")
_RUN: list[KindName] = [kind for kind in KINDS if kind not in _SKIPPED]


def play(stream: Sequence[Arrival], jobs_every: int) -> list[DocumentScore]:
    """Each document's corrections on the open desk, which has to be a new one. Duplicates are left out."""
    untaught = list(map(_extract, stream))  # before the first review
    analyst, scores = Analyst(), list[DocumentScore]()
    for arrival, baseline in zip(stream, untaught, strict=True):
        if scores and len(scores) % jobs_every == 0:
            _run_jobs()
        [(document, is_new)] = store([arrival.document.but(events=None)], arrival.corpus)
        if not is_new:
            continue
        run_due("process", "process_slow")
        document.refresh_from_db()
        shown = [record.value for record in document.events.order_by("pk")]
        learning, fixed = (edits_by_field(events, arrival.labels(events)) for events in (shown, baseline))
        scores.append(DocumentScore(arrival.corpus, learning, fixed))
        analyst.review(document, arrival.labels(shown))
    return scores


def _extract(arrival: Arrival) -> Sequence[Event]:
    episode = Episode(current_toolbox(), Resource(arrival.document.but(events=None)))
    try:
        return run(episode, live_policy(current_knowledge())[0]).resource.events
    except UserError:
        return ()


def _run_jobs() -> None:
    """Run what is owed without waiting out its delay, and stop at a failure, which would pass for slow learning."""
    owed = Job.objects.filter(kind__in=_RUN)
    while owed.update(due=timezone.now()):
        run_due(*_RUN)
        if failed := owed.exclude(error="").first():
            raise RuntimeError(f"The {failed.kind} job failed: {failed.error}")

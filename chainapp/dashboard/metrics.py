"""The desk's state, for Prometheus. It is read from the database, so any web process speaks for all the workers."""

from collections.abc import Iterator

from django.db.models import Max
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from chainapp.jobs.backlog import backlogs
from chainapp.models import Document, Run, Spending, Trace, Version


class DeskMetrics(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _jobs()
        for name, model in {"documents_received": Document, "runs": Run, "traces": Trace}.items():
            # The highest id costs nothing to find, where a count would read the table.
            latest = model._default_manager.aggregate(last=Max("pk"))["last"] or 0
            yield CounterMetricFamily(f"chainapp_{name}", f"The id of the latest {model.__name__.lower()}.", latest)
        failed = Document.objects.filter(status=Document.Status.FAILED).count()
        yield GaugeMetricFamily("chainapp_documents_failed", "Documents that could not be processed.", failed)
        waiting = Document.objects.filter(review=Document.Review.WAITING).count()
        yield GaugeMetricFamily("chainapp_documents_to_review", "Documents that wait for an analyst.", waiting)
        live = dict(Version.objects.filter(live=True).values_list("name", "number"))
        yield _gauge("live_version", "The live version of the policy and of each model.", "name", live)
        spent = dict(Spending.objects.filter(day=timezone.localdate()).values_list("service", "amount"))
        yield _gauge("spent_today", "What each paid service has cost today.", "service", spent)


def _jobs() -> Iterator[Metric]:
    kinds = backlogs()
    yield _gauge("jobs_owed", "Jobs that are waiting or running.", "kind", {one.kind: one.owed for one in kinds})
    set_aside, delay = {one.kind: one.set_aside for one in kinds}, {one.kind: one.delay for one in kinds}
    yield _gauge("jobs_set_aside", "Jobs that failed on every try.", "kind", set_aside)
    yield _gauge("jobs_delay_seconds", "How long the oldest due job has waited for a worker.", "kind", delay)


def _gauge(name: str, meaning: str, label: str, values: dict) -> Metric:
    gauge = GaugeMetricFamily(f"chainapp_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge

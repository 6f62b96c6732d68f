"""Counts and times for Prometheus. None names a patient, a member or a clinic."""

from collections.abc import Iterator

from django.db.models import Count
from django.utils import timezone
from prometheus_client import CollectorRegistry, Histogram
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from webapp.jobs import broker, queues
from webapp.jobs.models import RECORDING_QUEUES, Queue, Source, Status, job_models
from webapp.jobs.progress import live_workers
from webapp.operations import disk


class _Server(Collector):
    def collect(self) -> Iterator[Gauge]:
        yield _jobs()
        yield _longest_wait()
        yield Gauge("hearken_workers", "Workers that are alive.", live_workers().count())
        yield Gauge("hearken_broker_up", "1 if the broker answers.", broker.declare_queues())
        yield Gauge("hearken_disk_free_bytes", "On the fullest disk in use.", disk.free_bytes())


def _jobs() -> Gauge:
    gauge = Gauge("hearken_jobs", "Jobs in each state.", labels=["kind", "status"])
    for kind in job_models():
        counts = dict(kind.objects.order_by().values_list("status").annotate(Count("pk")))
        for status in Status.values:
            gauge.add_metric([kind._meta.app_label, status], counts.get(status, 0))
    return gauge


def _longest_wait() -> Gauge:
    gauge = Gauge("hearken_longest_wait_seconds", "Of a job not yet begun.", labels=["source"])
    now = timezone.now()
    sources = {Source.RECORDING: RECORDING_QUEUES, Source.TRANSCRIPT: (Queue.TRANSCRIPT,)}
    for source, its_queues in sources.items():
        since = [job.queued_at for job in map(queues.oldest_waiting, its_queues) if job]
        gauge.add_metric([source], (now - min(since, default=now)).total_seconds())
    return gauge


REGISTRY = CollectorRegistry()
REGISTRY.register(_Server())
REQUESTS = Histogram(
    "hearken_request_seconds",
    "This web server's time to answer.",
    ["view", "status"],
    buckets=(0.05, 0.2, 1, 5),
    registry=REGISTRY,
)

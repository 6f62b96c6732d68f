"""The jobs that wait in each queue, and the broker's message for each of them."""

import logging
from contextlib import suppress
from typing import Any

from django.db.models import QuerySet

from webapp.jobs import broker
from webapp.jobs.models import BaseJob, Queue, job_models

logger = logging.getLogger(__name__)


def waiting(queue: str) -> list[QuerySet[Any]]:
    """For each kind of job, those that wait, oldest first."""
    return [kind.waiting_in(queue).order_by("queued_at") for kind in job_models()]


def oldest_waiting(queue: str) -> BaseJob | None:
    firsts = [job for jobs in waiting(queue) for job in jobs[:1]]
    return min(firsts, key=lambda job: job.queued_at, default=None)


def queue_of(job: BaseJob) -> str | None:
    """None for a job that is not wanted."""
    return type(job).with_queue().filter(pk=job.pk).values_list("queue", flat=True).first()


def send(job: BaseJob) -> None:
    """Send the task that runs a job."""
    try:
        if queue := queue_of(job):
            broker.send(job.TASK, queue, str(job.pk))
    except broker.BrokerError as error:
        logger.warning("The broker took no message (%s). The job is safe.", error)


def resend_lost() -> None:
    with suppress(broker.BrokerError):
        for queue in Queue.values:
            _refill(queue)


def _refill(queue: str) -> None:
    """If the broker holds too few messages, send them all afresh, so that jobs keep their order."""
    jobs = waiting(queue)
    count = sum(each.count() for each in jobs)
    if not count or broker.message_count(queue) >= count:
        return
    broker.purge(queue)
    rows = sorted(
        (queued_at, each.model.TASK, str(job_id))
        for each in jobs
        for queued_at, job_id in each.values_list("queued_at", "pk")
    )
    broker.send_many(queue, [(task, (job_id,)) for _, task, job_id in rows])

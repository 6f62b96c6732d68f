"""The Celery tasks: one for each kind of job, and the periodic ones."""

import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from uuid import UUID

from celery import Task

from webapp.core.periodic import run_hourly_work
from webapp.inbox import watching
from webapp.jobs import broker, lifecycle, queues
from webapp.jobs.models import BaseJob, Queue, job_models
from workers.errors import errors_logged
from workers.runner import JobRunner

app = broker.celery_app()
runner = JobRunner()

QUEUES_BY_CELERY_NAME = {broker.celery_name(queue): queue for queue in Queue.values}
_keeping_house = threading.Lock()
_watching_inboxes = threading.Lock()


def run_job(queue: str, kind: type[BaseJob], job_id: UUID) -> None:
    with errors_logged():
        runner.run(queue, kind, job_id)


def _add_job_task(kind: type[BaseJob]) -> None:
    @app.task(name=kind.TASK, bind=True)
    def job_task(task: Task, job_id: str) -> None:
        queue = QUEUES_BY_CELERY_NAME[task.request.delivery_info["routing_key"]]
        run_job(queue, kind, UUID(job_id))


for _kind in job_models():
    _add_job_task(_kind)


@app.task(name="hearken.recover_jobs")
def recover_jobs() -> None:
    """Queue the jobs of dead workers again, and make up for lost messages."""
    with errors_logged():
        lifecycle.recover_expired(runner.claims)
        queues.resend_lost()


@app.task(name="hearken.keep_house")
def keep_house() -> None:
    # Each worker sends one, and several at once would take the threads that jobs need.
    if not _keeping_house.acquire(blocking=False):
        return
    try:
        with errors_logged(), suppress(broker.BrokerError):
            run_hourly_work()
            broker.forget_delivered()
    finally:
        _keeping_house.release()


@app.task(name="hearken.watch_inboxes")
def watch_inboxes() -> None:
    # A slow mail server must hold up one thread at most.
    if not _watching_inboxes.acquire(blocking=False):
        return
    try:
        with errors_logged():
            watching.watch_inboxes()
    finally:
        _watching_inboxes.release()


SCHEDULE = {
    # Each is due as the worker starts.
    task.name: {"task": task.name, "schedule": every, "last_run_at": datetime.now(UTC) - every}
    for task, every in (
        (recover_jobs, timedelta(seconds=5)),
        (watch_inboxes, timedelta(minutes=1)),
        (keep_house, timedelta(hours=1)),
    )
}

"""What Hearken adds to a Celery worker, however that was started."""

import logging
import os
import tempfile
import threading
from contextlib import suppress
from typing import Any

from celery import beat, bootsteps, signals
from celery.worker import WorkController
from celery.worker.request import Request
from django.conf import settings
from django.db import Error as DatabaseError

from webapp.accounts.models import Clinic
from webapp.jobs import broker, lifecycle, progress, queues
from webapp.jobs.models import RECORDING_QUEUES, BaseJob, job_models
from webapp.operations import schema
from workers import clinic_models, scratch
from workers.errors import errors_logged
from workers.schedule import Scheduler
from workers.tasks import QUEUES_BY_CELERY_NAME, run_job, runner

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2.0
# A model process is stopped within a second.
JOIN_SECONDS = 5.0
OTHER_VERSION = (
    "hearken: the database belongs to another version of Hearken. "
    "Run the same version everywhere, and start `hearken serve` first."
)


class Service(bootsteps.StartStopStep):
    requires = ("celery.worker.components:Pool",)

    def __init__(self, worker: WorkController, **options: Any) -> None:
        if schema.applied() != schema.known():
            raise SystemExit(OTHER_VERSION)
        # Nothing that this process or its children write is for other accounts to read.
        os.umask(0o077)
        tempfile.tempdir = str(settings.SCRATCH_DIR)
        self._worker = worker
        self._threads: list[threading.Thread] = []
        self._beat = beat.EmbeddedService(worker.app, thread=True, scheduler_cls=Scheduler)
        self._overdue: dict[str, BaseJob | None] = {}

    def start(self, worker: WorkController) -> None:
        runner.name, runner.on_free = worker.hostname, self._resume_queue
        signals.task_received.connect(self._pause_queue, weak=False)
        signals.worker_shutting_down.connect(lambda **_: runner.stopping.set(), weak=False)
        celery_queues = worker.app.amqp.queues
        celery_queues.select_add(celery_queues[broker.celery_name(broker.HOUSEKEEPING)])
        with errors_logged():
            lifecycle.recover_held_by(runner.name)
            queues.resend_lost()
        loops = [self._heartbeat]
        if settings.HEARKEN_PRELOAD_MODELS and set(self._queues) & set(RECORDING_QUEUES):
            loops.append(_preload)
        self._threads = [threading.Thread(target=loop, daemon=True) for loop in loops]
        for thread in (*self._threads, self._beat):
            thread.start()

    def close(self, worker: WorkController) -> None:
        """Celery calls this first as it shuts down. Each running job is then handed back."""
        runner.stopping.set()
        self._beat.service.stop()

    def stop(self, worker: WorkController) -> None:
        for thread in self._threads:
            thread.join(JOIN_SECONDS)
        runner.close()
        with suppress(DatabaseError):
            progress.forget_worker(runner.name)

    terminate = stop

    @property
    def _queues(self) -> list[str]:
        """Those that this worker takes jobs from. Celery's remote control can change them."""
        chosen = self._worker.app.amqp.queues.consume_from
        return [queue for name, queue in QUEUES_BY_CELERY_NAME.items() if name in chosen]

    def _pause_queue(self, sender: Any, request: Request, **_: Any) -> None:
        """Leave the queue's other jobs with the broker, where an idle worker can take them."""
        if any(request.name == kind.TASK for kind in job_models()):
            sender.task_consumer.cancel_by_queue(request.delivery_info["routing_key"])

    def _resume_queue(self, queue: str) -> None:
        if queue in self._queues and not runner.stopping.is_set():
            consumer = self._worker.consumer
            consumer.call_soon(consumer.add_task_queue, broker.celery_name(queue))

    def _heartbeat(self) -> None:
        while not runner.stopping.is_set():
            with errors_logged(keep_connection=True):
                step = runner.preloading
                progress.report_worker(runner.name, step.stage, step.share_done, self._queues)
                scratch.remove_abandoned()
                clinic_models.remove_unwanted()
                self._run_undelivered()
            runner.stopping.wait(HEARTBEAT_SECONDS)

    def _run_undelivered(self) -> None:
        """The fallback for a broker that is down: run a job that waits while its queue is free."""
        earlier = self._overdue
        self._overdue = {
            queue: queues.oldest_waiting(queue)
            for queue in self._queues
            if not runner.is_busy(queue)
        }
        for queue, job in self._overdue.items():
            if job and job == earlier.get(queue):
                logger.warning("Job %s: no message came, so it is run without one.", job.pk)
                arguments = (queue, type(job), job.pk)
                self._worker.pool.apply_async(run_job, arguments, callback=lambda _: None)


def _preload() -> None:
    with errors_logged():
        # Before there is a clinic, the large downloads are the same for either set.
        first = Clinic.objects.order_by("created_at").first() or Clinic()
        runner.preload(clinic_models.options_in_use(first))

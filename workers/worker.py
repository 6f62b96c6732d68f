"""A Celery worker with its lanes, and the sweep that makes up for lost messages and workers."""

import logging
import threading
import time

from celery import signals
from django.conf import settings
from django.db import connection

from webapp.accounts.models import Clinic
from webapp.analysis import jobs, progress
from webapp.analysis.options import options_for
from webapp.core.broker import ANALYSE_TASK, celery_app
from webapp.history.deletion import purge_expired
from webapp.recordings.models import Source
from workers.lane import Lane

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2.0
# Nothing can be brought back once its time is up, so an hour more on the disk does no harm.
PURGE_SECONDS = 60 * 60


class Worker:
    def __init__(self, name: str) -> None:
        self._name = name
        self._stopping = threading.Event()
        self._next_purge = time.monotonic()
        self._lanes = {source: Lane(source, name, self._stopping) for source in Source.values}

    def run(self) -> None:
        """Work until SIGINT or SIGTERM, then hand back whatever is unfinished."""
        app = celery_app()

        @app.task(name=ANALYSE_TASK)
        def analyse_waiting(source: str) -> None:
            try:
                self._lanes[source].analyse_waiting()
            finally:
                connection.close()

        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_shutting_down.connect(lambda **_: self._stopping.set(), weak=False)

        jobs.recover_held_by(self._name)
        if settings.HEARKEN_PRELOAD_MODELS:
            # Before there is a clinic, the large downloads are the same for either set.
            options = options_for(Clinic.objects.order_by("created_at").first() or Clinic())
            prepare = self._lanes[Source.RECORDING].prepare
            threading.Thread(target=prepare, args=[options], daemon=True).start()
        sweeper = threading.Thread(target=self._keep_sweeping, daemon=True)
        sweeper.start()
        try:
            # The prefork pool would fork, and the solo pool can deliver a message twice. One
            # thread more than the lanes is always free to drop the messages for a busy lane.
            app.Worker(
                hostname=self._name,
                pool="threads",
                concurrency=len(self._lanes) + 1,
                quiet=True,
                redirect_stdouts=False,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
        finally:
            self._stopping.set()
            sweeper.join()
            for lane in self._lanes.values():
                lane.close()
            progress.forget_worker(self._name)

    def sweep(self) -> None:
        preparing = self._lanes[Source.RECORDING].preparing
        progress.report_worker(self._name, preparing.stage, preparing.share_done)
        jobs.recover_expired(claim for lane in self._lanes.values() if (claim := lane.claim))
        for lane in self._lanes.values():
            if lane.is_idle and jobs.waiting(lane.source).exists():
                jobs.nudge(lane.source)
        if time.monotonic() >= self._next_purge:
            self._next_purge = time.monotonic() + PURGE_SECONDS
            purge_expired()

    def _keep_sweeping(self) -> None:
        while not self._stopping.is_set():
            try:
                self.sweep()
            except Exception:
                logger.exception("The sweep failed, and will be tried again.")
                connection.close()
            self._stopping.wait(SWEEP_SECONDS)

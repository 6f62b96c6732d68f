"""A Celery worker with its lanes, and the sweep that makes up for lost messages and workers."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from celery import signals
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from webapp.accounts.models import Clinic
from webapp.analysis.options import options_for
from webapp.core.broker import ANALYSE_TASK, celery_app
from webapp.core.periodic import run_hourly_work
from webapp.jobs import lifecycle, progress
from webapp.jobs.models import Source
from workers import scratch
from workers.lane import Lane
from workers.overtaking import overtake

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2.0
HOUR_SECONDS = 60 * 60
# A lane hands its job back within a second. Housekeeping that is cut short is done next time.
JOIN_SECONDS = 5.0


class Worker:
    def __init__(self, name: str) -> None:
        self._name = name
        self._stopping = threading.Event()
        self._lanes = {source: Lane(source, name, self._stopping) for source in Source.values}
        self._passing = Lane(Source.RECORDING, name, self._stopping)
        self._nudged = {source: threading.Event() for source in self._lanes}

    def run(self) -> None:
        """Work until SIGINT or SIGTERM, then hand back whatever is unfinished."""
        lifecycle.recover_held_by(self._name)
        connection.close()
        threads = [threading.Thread(target=loop, daemon=True) for loop in self._loops()]
        try:
            for thread in threads:
                thread.start()
            self._take_messages()
        finally:
            self._stop()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(JOIN_SECONDS)
            for lane in self._every_lane:
                lane.close()
            with suppress(DatabaseError):
                progress.forget_worker(self._name)

    def sweep(self) -> None:
        preparing = self._lanes[Source.RECORDING].preparing
        progress.report_worker(self._name, preparing.stage, preparing.share_done)
        lifecycle.recover_expired(claim for lane in self._every_lane if (claim := lane.claim))
        scratch.remove_abandoned()

    @property
    def _every_lane(self) -> list[Lane]:
        return [*self._lanes.values(), self._passing]

    def _loops(self) -> list[Callable[[], None]]:
        passing = partial(overtake, self._lanes[Source.RECORDING], self._passing)
        return [
            *(partial(self._work, lane) for lane in self._lanes.values()),
            partial(self._repeat, passing, SWEEP_SECONDS),
            partial(self._repeat, self.sweep, SWEEP_SECONDS),
            partial(self._repeat, self._keep_house, HOUR_SECONDS),
        ]

    def _take_messages(self) -> None:
        app = celery_app()

        @app.task(name=ANALYSE_TASK)
        def analyse_waiting(source: str) -> None:
            self._nudged[source].set()

        signals.setup_logging.connect(lambda **_: None, weak=False)
        signals.worker_shutting_down.connect(lambda **_: self._stop(), weak=False)
        # The prefork pool would fork, and the solo pool can deliver a message twice.
        app.Worker(
            hostname=self._name,
            pool="threads",
            concurrency=1,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    def _work(self, lane: Lane) -> None:
        """A lane also looks for jobs unasked, so work goes on while the broker is down."""
        if lane.source == Source.RECORDING and settings.HEARKEN_PRELOAD_MODELS:
            _survive(partial(_preload, lane))
        nudged = self._nudged[lane.source]
        while not self._stopping.is_set():
            _survive(lane.analyse_waiting)
            nudged.wait(SWEEP_SECONDS)
            nudged.clear()

    def _keep_house(self) -> None:
        run_hourly_work()
        # A connection would not last the hour.
        connection.close()

    def _repeat(self, step: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            _survive(step)
            self._stopping.wait(seconds)

    def _stop(self) -> None:
        self._stopping.set()
        for nudged in self._nudged.values():
            nudged.set()


def _preload(lane: Lane) -> None:
    # Before there is a clinic, the large downloads are the same for either set.
    lane.prepare(options_for(Clinic.objects.order_by("created_at").first() or Clinic()))


def _survive(step: Callable[[], None]) -> None:
    try:
        step()
    except DatabaseError as error:
        logger.warning("The database failed (%s). The worker will try again.", type(error).__name__)
        connection.close()
    except Exception:
        logger.exception("The worker met an error, and will try again.")

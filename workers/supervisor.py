"""Keeps one worker process running beside the web server."""

import logging
import multiprocessing
import signal
import tempfile
import threading
import warnings

import django
from django.conf import settings

from workers.parent import die_with_parent

logger = logging.getLogger(__name__)

# Often enough to seem immediate, and seldom enough that a worker that cannot start does not spin.
CHECK_SECONDS = 2.0
# A worker hands its jobs back within a second or two of being asked to stop.
STOP_SECONDS = 15.0


def run_worker(name: str) -> None:
    die_with_parent()
    # Until Celery sets its own handler, Ctrl-C would print a traceback from half-way in an import.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Celery's warning about root concerns pickled messages, which this worker does not accept.
    warnings.filterwarnings("ignore", message="You're running the worker with superuser")
    django.setup()
    tempfile.tempdir = str(settings.SCRATCH_DIR)
    from workers.worker import Worker

    Worker(name).run()


class Supervisor:
    def __init__(self, worker_name: str) -> None:
        self._worker_name = worker_name
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="supervisor")

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _supervise(self) -> None:
        context = multiprocessing.get_context("spawn")
        while not self._stopping.is_set():
            worker = context.Process(target=run_worker, args=[self._worker_name])
            worker.start()
            while not self._stopping.wait(CHECK_SECONDS):
                if not worker.is_alive():
                    logger.warning("The worker stopped, and is being started again.")
                    break
            worker.terminate()
            worker.join(STOP_SECONDS)
            worker.kill()
            worker.join()

"""Keeps one worker process running beside the web server."""

import logging
import multiprocessing
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from workers.parent import die_with_parent

logger = logging.getLogger(__name__)

# Often enough to seem immediate, and seldom enough that a worker that cannot start does not spin.
CHECK_SECONDS = 2.0
# A worker hands its jobs back within a second or two of being asked to stop.
STOP_SECONDS = 15.0


def _run_worker(name: str, stop_request: Connection) -> None:
    die_with_parent()
    # Until Celery sets its own handler, Ctrl-C would print a traceback from half-way in an import.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_stop_when_asked, args=[stop_request], daemon=True).start()
    from workers.celery import start_worker

    start_worker(name)


def _stop_when_asked(stop_request: Connection) -> None:
    """On Windows, a SIGTERM from another process would leave no time to hand jobs back."""
    with suppress(EOFError, OSError):
        stop_request.recv_bytes()
        signal.raise_signal(signal.SIGTERM)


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
            theirs, ours = context.Pipe(duplex=False)
            worker = context.Process(target=_run_worker, args=[self._worker_name, theirs])
            worker.start()
            while not self._stopping.wait(CHECK_SECONDS):
                if not worker.is_alive():
                    logger.warning("The worker stopped, and is being started again.")
                    break
            ours.send_bytes(b"stop")
            worker.join(STOP_SECONDS)
            worker.kill()
            worker.join()

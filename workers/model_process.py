"""The worker's handle on a model process."""

import logging
import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import cast

from ml.types import Stage
from webapp.jobs.lifecycle import INTERRUPTED
from webapp.jobs.progress import STAGE_NAMES
from workers.inference import serve_requests
from workers.messages import Crashed, Outcome, Pause, Request, Step

logger = logging.getLogger(__name__)

REPORT_SECONDS = 1.0
# The terminal gets a line for each twentieth of a download.
LOGGED_PERCENT_STEP = 5
# Every stage reports many times a minute, so this much silence means that the process hangs.
STALL_SECONDS = 30 * 60
STALLED = "The analysis stopped making progress each time it was tried."


class ModelProcess:
    """Started on first use, and again after it has died or been killed."""

    def __init__(self) -> None:
        self._child: tuple[BaseProcess, Connection] | None = None
        self._is_paused = False
        self._last_logged = ""

    @property
    def is_started(self) -> bool:
        return self._child is not None

    def run(self, request: Request[object], still_wanted: Callable[[Step], bool]) -> Outcome | None:
        """Call `still_wanted` every second. If it says no, kill the process and return None."""
        outcome = None
        try:
            outcome = self._exchange(request, still_wanted)
        finally:
            # A process left in mid-request would give this answer to the next one.
            if outcome is None or isinstance(outcome, Crashed):
                self.kill()
        return outcome

    def pause(self, is_on: bool) -> None:
        """For `still_wanted` to call. The process rests at its next report of progress."""
        if self._child and is_on != self._is_paused:
            self._is_paused = is_on
            # A death is noticed by the next read.
            with suppress(OSError):
                self._child[1].send(Pause(is_on))

    def kill(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()

    def _exchange(
        self, request: Request[object], still_wanted: Callable[[Step], bool]
    ) -> Outcome | None:
        # A new process reports nothing until it has imported its libraries.
        pipe, step, heard_at = self._pipe(), Step(Stage.LOADING), time.monotonic()
        self._is_paused = False
        try:
            pipe.send(request)
            while time.monotonic() - heard_at < STALL_SECONDS:
                report_at = time.monotonic() + REPORT_SECONDS
                while (wait := report_at - time.monotonic()) > 0 and pipe.poll(wait):
                    message = pipe.recv()
                    if not isinstance(message, Step):
                        return message
                    step, heard_at = message, time.monotonic()
                if self._is_paused:
                    heard_at = time.monotonic()
                self._log_download(step)
                if not still_wanted(step):
                    return None
        except (EOFError, OSError):
            return Crashed(INTERRUPTED, "The model process died.")
        return Crashed(STALLED, "The model process stalled, and was killed.")

    def _log_download(self, step: Step) -> None:
        if step.stage != Stage.DOWNLOADING:
            return
        percent = round(100 * step.share_done) // LOGGED_PERCENT_STEP * LOGGED_PERCENT_STEP
        line = f"{STAGE_NAMES[step.stage]}: {percent}%"
        if line != self._last_logged:
            self._last_logged = line
            logger.info(line)

    def _pipe(self) -> Connection:
        if self._child and self._child[0].is_alive():
            return self._child[1]
        self.kill()
        # Spawned, because a fork after any torch operation hangs.
        context = multiprocessing.get_context("spawn")
        # Windows has another class, with the same methods.
        ours, theirs = cast("tuple[Connection, Connection]", context.Pipe())
        process = context.Process(target=serve_requests, args=[theirs], daemon=True)
        process.start()
        theirs.close()
        self._child = process, ours
        return ours

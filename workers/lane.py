"""One model process, and the jobs of one source that it works through in turn.

Recordings and transcripts have a lane each, so that a typed transcript waits neither for an
hour of audio nor for the speech models to download.
"""

import logging
import threading
import time
from functools import partial

from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string

from ml.options import Options
from ml.types import InputError, Stage
from webapp.jobs import lifecycle
from webapp.jobs.progress import PAUSED, STAGE_NAMES
from workers import scratch
from workers.messages import Crashed, Done, Outcome, Prepare, Refused, Request, Result, Step
from workers.model_process import ModelProcess

logger = logging.getLogger(__name__)

NOT_STORED = (
    "A file could not be read, or the result could not be stored. The server's disk may be full."
)
NO_FILE = "The uploaded file is missing from the server's storage."
# The terminal gets a line for each twentieth of a download.
LOGGED_PERCENT_STEP = 5
# Without a wait, a moment's trouble with the storage would use up all of a job's tries.
SETTLE_SECONDS = 3.0
# A job gives way for this long in all. After that it shares the processor, so it cannot starve.
MOST_PAUSED_SECONDS = 15 * 60


class _Unanswered(Exception):
    """Carries any outcome but a result out of an attempt. None: the work was called off."""

    def __init__(self, outcome: Outcome | None) -> None:
        self.outcome = outcome


class Lane:
    def __init__(self, source: str, worker_name: str, stopping: threading.Event) -> None:
        self.source = source
        # How far the models are from ready, while `prepare` runs.
        self.preparing = Step()
        self.claim: lifecycle.Claim | None = None
        # A job that is asked to leave the processor to a shorter one.
        self.overtaken: lifecycle.Claim | None = None
        self._worker_name = worker_name
        self._stopping = stopping
        self._process = ModelProcess()
        self._paused_seconds = 0.0
        self._last_logged = ""

    def prepare(self, options: Options) -> None:
        """Download and load the models ahead of the first sample."""

        def still_wanted(step: Step) -> bool:
            self.preparing = step
            self._log_download(step)
            return not self._stopping.is_set()

        try:
            outcome = self._process.run(Prepare(options), still_wanted)
        finally:
            self.preparing = Step()
        match outcome:
            case Done():
                logger.info("The speech models are ready.")
            case Refused(why) | Crashed(_, why):
                logger.warning("The speech models are not ready. %s", why)

    def analyse_waiting(self) -> None:
        while claim := self.claim_next():
            self.attempt(claim)

    def claim_next(self, longest_ms: int | None = None) -> lifecycle.Claim | None:
        if self._stopping.is_set():
            return None
        return lifecycle.claim_next(self.source, self._worker_name, longest_ms)

    def attempt(self, claim: lifecycle.Claim) -> None:
        """If even the failure cannot be written down, the lease runs out and a sweep finds it."""
        logger.info("Job %s: attempt %d began.", claim.job_id, claim.attempt)
        self.claim, self._paused_seconds = claim, 0
        try:
            self._settle(claim, self._outcome(claim))
        finally:
            self.claim = None

    def close(self) -> None:
        """Free the models' memory. The next job loads them again."""
        self._process.kill()

    def _outcome(self, claim: lifecycle.Claim) -> Outcome | None:
        try:
            with scratch.folder_for(claim) as folder:
                import_string(claim.kind.ATTEMPT)(claim, folder, partial(self._run, claim))
        except _Unanswered as unanswered:
            return unanswered.outcome
        except InputError as refusal:
            return Refused(str(refusal))
        except Exception as error:
            logger.exception("Job %s: the worker met an error.", claim.job_id)
            _drop_broken_connection()
            self._stopping.wait(SETTLE_SECONDS)
            cause = NO_FILE if isinstance(error, FileNotFoundError) else NOT_STORED
            return Crashed(cause, "The attempt was given up.")
        return Done()

    def _settle(self, claim: lifecycle.Claim, outcome: Outcome | None) -> None:
        match outcome:
            case Done():
                logger.info("Job %s: done.", claim.job_id)
            case Refused(cause):
                logger.info("Job %s: failed. Its page says why.", claim.job_id)
                lifecycle.fail(claim, cause)
            case Crashed(cause, detail) if not self._stopping.is_set():
                logger.error("Job %s: %s", claim.job_id, detail)
                lifecycle.try_again(claim, cause)
            case _:
                logger.info("Job %s: stopped.", claim.job_id)
                lifecycle.hand_back(claim)

    def _run(self, claim: lifecycle.Claim, request: Request[Result]) -> Result:
        asked_at = time.monotonic()

        def still_wanted(step: Step) -> bool:
            nonlocal asked_at
            self._log_download(step)
            is_paused = self.overtaken == claim and self._paused_seconds < MOST_PAUSED_SECONDS
            self._process.pause(is_paused)
            if is_paused:
                self._paused_seconds += time.monotonic() - asked_at
                step = Step(PAUSED, step.share_done)
            asked_at = time.monotonic()
            return not self._stopping.is_set() and _renew(claim, step)

        outcome = self._process.run(request, still_wanted)
        if not isinstance(outcome, Done):
            raise _Unanswered(outcome)
        return outcome.result

    def _log_download(self, step: Step) -> None:
        if step.stage != Stage.DOWNLOADING:
            return
        percent = round(100 * step.share_done) // LOGGED_PERCENT_STEP * LOGGED_PERCENT_STEP
        line = f"{STAGE_NAMES[step.stage]}: {percent}%"
        if line != self._last_logged:
            self._last_logged = line
            logger.info(line)


def _renew(claim: lifecycle.Claim, step: Step) -> bool:
    """An hour's work is not thrown away because the database is restarting."""
    try:
        return lifecycle.renew(claim, step.stage, step.share_done, step.seconds_left)
    except DatabaseError:
        _drop_broken_connection()
        return True


def _drop_broken_connection() -> None:
    if connection.connection is not None and not connection.is_usable():
        connection.close()

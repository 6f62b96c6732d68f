"""One attempt at a job: its lease, its model process, and what its outcome does to the row."""

import logging
import threading
import time
from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import connection

from ml.types import InputError
from webapp.jobs import lifecycle
from webapp.jobs.progress import PAUSED
from workers import scratch
from workers.kinds import ATTEMPTS
from workers.messages import Crashed, Done, Outcome, Refused, Request, Result, Step
from workers.model_process import ModelProcess

logger = logging.getLogger(__name__)

NOT_STORED = (
    "A file could not be read, or the result could not be stored. The server's disk may be full."
)
NO_FILE = "The uploaded file is missing from the server's storage."
# Without a wait, a moment's trouble with the storage would use up all of a job's tries.
SETTLE_SECONDS = 3.0
# A job gives way for this long in all. After that it shares the processor, so it cannot starve.
MOST_PAUSED_SECONDS = 15 * 60


class _Unanswered(Exception):
    """Carries any outcome but a result out of an attempt. None: the work was called off."""

    def __init__(self, outcome: Outcome | None) -> None:
        self.outcome = outcome


class Attempt:
    def __init__(
        self,
        claim: lifecycle.Claim,
        process: ModelProcess,
        stopping: threading.Event,
        must_give_way: Callable[[], bool],
    ) -> None:
        self._claim = claim
        self._process = process
        self._stopping = stopping
        self._must_give_way = must_give_way
        self._paused_seconds = 0.0

    def make(self) -> None:
        """If even the failure cannot be stored, the lease runs out and the job is recovered."""
        logger.info("Job %s: attempt %d began.", self._claim.job_id, self._claim.attempt)
        self._settle(self._outcome())

    def _outcome(self) -> Outcome | None:
        claim = self._claim
        try:
            with scratch.folder_for(claim) as folder:
                ATTEMPTS[claim.kind](claim, folder, self._run)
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

    def _settle(self, outcome: Outcome | None) -> None:
        claim = self._claim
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

    def _run(self, request: Request[Result]) -> Result:
        asked_at = time.monotonic()

        def still_wanted(step: Step) -> bool:
            nonlocal asked_at
            is_paused = self._must_give_way() and self._paused_seconds < MOST_PAUSED_SECONDS
            self._process.pause(is_paused)
            if is_paused:
                self._paused_seconds += time.monotonic() - asked_at
                step = Step(PAUSED, step.share_done)
            asked_at = time.monotonic()
            return not self._stopping.is_set() and _renew(self._claim, step)

        outcome = self._process.run(request, still_wanted)
        if not isinstance(outcome, Done):
            raise _Unanswered(outcome)
        return outcome.result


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

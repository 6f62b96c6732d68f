"""One model process, and the samples of one source that it works through in turn.

Recordings and transcripts have a lane each, so that a typed transcript waits neither for an
hour of audio nor for the speech models to download.
"""

import logging
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from ml.audio.playback import PLAYBACK_SUFFIX
from ml.options import Options
from ml.types import Stage
from webapp.analysis import drafts, jobs
from webapp.analysis.options import options_for
from webapp.analysis.progress import STAGE_NAMES
from webapp.recordings.models import Sample
from workers.messages import Analyse, Crashed, Done, Prepare, Refused, Step
from workers.model_process import ModelProcess

logger = logging.getLogger(__name__)

NOT_STORED = "The result could not be stored. The server's disk may be full."
# The terminal gets a line for each twentieth of a download.
LOGGED_PERCENT_STEP = 5


class Lane:
    def __init__(self, source: str, worker_name: str, stopping: threading.Event) -> None:
        self.source = source
        # How far the models are from ready, while `prepare` runs.
        self.preparing = Step()
        self.claim: jobs.Claim | None = None
        self._worker_name = worker_name
        self._stopping = stopping
        self._process = ModelProcess()
        self._in_use = threading.Lock()
        self._last_logged = ""

    @property
    def is_idle(self) -> bool:
        return not self._in_use.locked()

    def prepare(self, options: Options) -> None:
        """Download and load the models ahead of the first sample."""

        def still_wanted(step: Step) -> bool:
            self.preparing = step
            self._log_download(step)
            return not self._stopping.is_set()

        with self._in_use:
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
        # A busy lane takes the next job by itself, and the sweep covers the gap as it ends.
        if not self._in_use.acquire(blocking=False):
            return
        try:
            while not self._stopping.is_set():
                self.claim = jobs.claim_next(self.source, self._worker_name)
                if self.claim is None:
                    break
                self._attempt(self.claim)
        finally:
            self.claim = None
            self._in_use.release()

    def close(self) -> None:
        with self._in_use:
            self._process.kill()

    def _attempt(self, claim: jobs.Claim) -> None:
        logger.info("Job %s: attempt %d began.", claim.job_id, claim.attempt)
        try:
            with TemporaryDirectory(dir=settings.SCRATCH_DIR) as scratch:
                self._analyse(claim, Path(scratch))
        except Exception:
            logger.exception("Job %s: the worker met an error.", claim.job_id)
            jobs.try_again(claim, NOT_STORED)

    def _analyse(self, claim: jobs.Claim, scratch: Path) -> None:
        sample = Sample.everything.get(job=claim.job_id)
        request = Analyse(
            options=options_for(sample.session.patient.clinic),
            path=Path(sample.original.path),
            passage=sample.passage_text or None,
            patient=sample.patient_code or None,
            people=sample.people,
            transcript=sample.transcript or None,
            playback=scratch / f"playback{PLAYBACK_SUFFIX}" if sample.is_recording else None,
        )

        def still_wanted(step: Step) -> bool:
            self._log_download(step)
            return not self._stopping.is_set() and jobs.renew(claim, step.stage, step.share_done)

        match self._process.run(request, still_wanted):
            case Done(analysis, peaks) if analysis is not None:
                if drafts.store(claim, sample, analysis, request.playback, peaks):
                    logger.info("Job %s: done.", claim.job_id)
            case Refused(cause):
                logger.info("Job %s: failed. The sample's page says why.", claim.job_id)
                jobs.fail(claim, cause)
            case Crashed(cause, detail) if not self._stopping.is_set():
                logger.error("Job %s: %s", claim.job_id, detail)
                jobs.try_again(claim, cause)
            case _:
                jobs.hand_back(claim)

    def _log_download(self, step: Step) -> None:
        if step.stage != Stage.DOWNLOADING:
            return
        percent = round(100 * step.share_done) // LOGGED_PERCENT_STEP * LOGGED_PERCENT_STEP
        line = f"{STAGE_NAMES[step.stage]}: {percent}%"
        if line != self._last_logged:
            self._last_logged = line
            logger.info(line)

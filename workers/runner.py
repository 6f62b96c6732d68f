"""Runs a worker's jobs: one at a time from each queue, each in a model process."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from ml.audio.probe import probe
from ml.options import Options
from webapp.core.files import local_path
from webapp.jobs import lifecycle, queues
from webapp.jobs.models import RECORDING_QUEUES, BaseJob, Queue
from workers.attempt import Attempt
from workers.messages import Crashed, Done, Prepare, Refused, Step
from workers.model_process import ModelProcess

logger = logging.getLogger(__name__)

# A job from the first queue rests while this worker runs one from any of the others.
GIVES_WAY_TO: dict[str, tuple[str, ...]] = {
    Queue.LONG_RECORDING: (Queue.RECORDING,),
    Queue.TRAINING: RECORDING_QUEUES,
    Queue.VIDEO: RECORDING_QUEUES,
}


class JobRunner:
    def __init__(self) -> None:
        # The worker's, which each claim bears.
        self.name = ""
        self.stopping = threading.Event()
        # Called with a queue's name when the next job from it can start.
        self.on_free: Callable[[str], None] = lambda queue: None
        # How far the speech models are from ready, while `preload` runs.
        self.preloading = Step()
        self._busy = {queue: threading.Lock() for queue in Queue.values}
        self._claims: dict[str, lifecycle.Claim] = {}
        self._idle: dict[str, ModelProcess] = {}

    @property
    def claims(self) -> list[lifecycle.Claim]:
        return list(self._claims.values())

    def is_busy(self, queue: str) -> bool:
        return self._busy[queue].locked()

    def run(self, queue: str, kind: type[BaseJob], job_id: UUID) -> None:
        """Make one attempt, if the job still waits in this queue and no other from it runs here."""
        if self.stopping.is_set() or not self._busy[queue].acquire(blocking=False):
            return
        try:
            job = kind.waiting_in(queue).filter(pk=job_id).first()
            if job is None:
                return
            if _measure(job) and queues.queue_of(job) != queue:
                queues.send(job)
            elif claim := lifecycle.claim(job, self.name):
                self._attempt(queue, claim)
        finally:
            self._release(queue)

    def preload(self, options: Options) -> None:
        """Download and load the speech models ahead of the first recording, which waits."""

        def still_wanted(step: Step) -> bool:
            self.preloading = step
            return not self.stopping.is_set()

        for queue in RECORDING_QUEUES:
            self._busy[queue].acquire()
        try:
            with self._model_process(Queue.RECORDING) as process:
                outcome = process.run(Prepare(options), still_wanted)
        finally:
            self.preloading = Step()
            for queue in RECORDING_QUEUES:
                self._release(queue)
        match outcome:
            case Done():
                logger.info("The speech models are ready.")
            case Refused(why) | Crashed(_, why):
                logger.warning("The speech models are not ready. %s", why)

    def close(self) -> None:
        """Free the models' memory. The next job loads them again."""
        while self._idle:
            self._idle.popitem()[1].kill()

    def _attempt(self, queue: str, claim: lifecycle.Claim) -> None:
        def must_give_way() -> bool:
            return any(other in self._claims for other in GIVES_WAY_TO.get(queue, ()))

        self._claims[queue] = claim
        try:
            with self._model_process(queue) as process:
                Attempt(claim, process, self.stopping, must_give_way).make()
        finally:
            del self._claims[queue]
        if claim.kind.waiting_in(queue).filter(pk=claim.job_id).exists():
            queues.resend_lost()

    def _release(self, queue: str) -> None:
        self._busy[queue].release()
        self.on_free(queue)

    @contextmanager
    def _model_process(self, queue: str) -> Iterator[ModelProcess]:
        """Short and long recordings share one, and a second lasts only while both run."""
        models = Queue.RECORDING if queue in RECORDING_QUEUES else queue
        process = self._idle.pop(models, None) or ModelProcess()
        try:
            yield process
        finally:
            # These are seldom needed again, and a training's memory holds many patients' speech.
            if queue in (Queue.TRAINING, Queue.VIDEO):
                process.kill()
            if process.is_started and self._idle.setdefault(models, process) is not process:
                process.kill()


def _measure(job: BaseJob) -> bool:
    """Store the length of a new job's recording. False: there was nothing to learn."""
    if job.length_ms is not None or not job.sound:
        return False
    try:
        with local_path(job.sound) as path:
            length_ms = probe(path).duration_ms
    except Exception:  # the attempt meets the same error, and reports it
        return False
    type(job).objects.filter(pk=job.pk).update(length_ms=length_ms)
    return True

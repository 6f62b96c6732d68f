"""What a job is waiting for, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from ml.terms import worded
from ml.types import Stage
from webapp.jobs import lifecycle, queues
from webapp.jobs.models import (
    RECORDING_QUEUES,
    UNFINISHED,
    BaseJob,
    Queue,
    Status,
    WorkerStatus,
    job_models,
)

# In place of a stage, while a long job gives way.
PAUSED = "paused"
STAGE_NAMES: dict[str, str] = {
    Stage.DOWNLOADING: "Downloading the speech models",
    Stage.LOADING: "Loading the models",
    Stage.DECODING: "Reading the recording",
    Stage.TRANSCRIBING: "Listening and writing down the words",
    Stage.TAGGING: "Finding the disfluencies",
    Stage.ENCODING: "Listening to the signed samples",
    Stage.LEARNING: "Learning from them",
    Stage.SCORING: "Comparing the models on the held-out patients",
    PAUSED: "Letting a shorter sample go first",
}
STAGE_NOTES: dict[str, str] = {
    Stage.DOWNLOADING: "This happens once, and can take several minutes.",
    PAUSED: "This one will go on from where it is.",
}
# The estimate is no better than this, and a finer one would flicker.
SECONDS_STEP = 10


@dataclass(frozen=True, slots=True)
class JobProgress:
    headline: str
    note: str = ""
    # Of the present stage. None where that is not known.
    percent: int | None = None
    time_left: str = ""


def of_job(job: BaseJob) -> JobProgress:
    if job.status == Status.RUNNING:
        if job.lease_until and job.lease_until < timezone.now():
            return JobProgress("Interrupted", "The sample is safe. A worker will take it up again.")
        again = "An earlier try was cut short, so this one began again." if job.tries > 1 else ""
        return _at_stage(job.stage, job.share_done, again, job.seconds_left)
    queue = queues.queue_of(job)
    workers = [worker for worker in live_workers() if queue in worker.queues]
    if not workers:
        return JobProgress(
            "Waiting for the analysis worker",
            "None is running just now. The sample is safe, and will be analysed when one starts.",
        )
    if queue in RECORDING_QUEUES and all(worker.stage for worker in workers):
        return _at_stage(workers[0].stage, workers[0].share_done)
    earlier = {"queue": queue, "status__in": UNFINISHED, "queued_at__lt": job.queued_at}
    ahead = sum(kind.with_queue().filter(**earlier).count() for kind in job_models())
    if not ahead:
        return JobProgress("Starting")
    return JobProgress("Waiting its turn", f"Samples ahead of this one: {ahead}.")


def live_workers() -> QuerySet[WorkerStatus]:
    return WorkerStatus.objects.filter(seen_at__gte=timezone.now() - lifecycle.LEASE)


def report_worker(
    name: str, stage: str = "", share_done: float = 0, its_queues: Sequence[str] = Queue.values
) -> None:
    report = {"stage": stage, "share_done": share_done, "queues": list(its_queues)}
    WorkerStatus.objects.update_or_create(name=name, defaults={"seen_at": timezone.now(), **report})


def forget_worker(name: str) -> None:
    WorkerStatus.objects.filter(name=name).delete()


def _at_stage(
    stage: str, share_done: float, note: str = "", seconds_left: float | None = None
) -> JobProgress:
    return JobProgress(
        worded(STAGE_NAMES.get(stage, "Starting")),
        STAGE_NOTES.get(stage, note),
        round(100 * share_done) or None,
        "" if seconds_left is None else _time_left(seconds_left),
    )


def _time_left(seconds: float) -> str:
    rounded = round(seconds / SECONDS_STEP) * SECONDS_STEP
    if not rounded:
        return "A few seconds left."
    if rounded < 60:
        return f"About {rounded} seconds left."
    minutes = round(seconds / 60)
    return "About a minute left." if minutes == 1 else f"About {minutes} minutes left."

"""What a sample is waiting for, in words."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from ml.types import Stage
from webapp.analysis import jobs
from webapp.analysis.models import Job, Status, WorkerStatus

STAGE_NAMES: dict[str, str] = {
    Stage.DOWNLOADING: "Downloading the speech models",
    Stage.LOADING: "Loading the models",
    Stage.DECODING: "Reading the recording",
    Stage.TRANSCRIBING: "Listening and writing down the words",
    Stage.TAGGING: "Finding the disfluencies",
}
DOWNLOAD_NOTE = "This happens once, and can take several minutes."


@dataclass(frozen=True, slots=True)
class Standing:
    headline: str
    note: str = ""
    # Of the present stage. None where that is not known.
    percent: int | None = None


def standing(job: Job) -> Standing:
    if job.status == Status.RUNNING:
        again = "An earlier try was cut short, so this one began again." if job.tries > 1 else ""
        return _at_stage(job.stage, job.share_done, again)
    workers = list(live_workers())
    if not workers:
        return Standing(
            "Waiting for the analysis worker",
            "None is running just now. The sample is safe, and will be analysed when one starts.",
        )
    if job.sample.is_recording and all(worker.stage for worker in workers):
        return _at_stage(workers[0].stage, workers[0].share_done)
    ahead = Job.objects.filter(
        status__in=[Status.QUEUED, Status.RUNNING],
        sample__source=job.sample.source,
        queued_at__lt=job.queued_at,
    ).count()
    if not ahead:
        return Standing("Starting")
    return Standing("Waiting its turn", f"Samples ahead of this one: {ahead}.")


def live_workers() -> QuerySet[WorkerStatus]:
    return WorkerStatus.objects.filter(seen_at__gte=timezone.now() - jobs.LEASE)


def report_worker(name: str, stage: str = "", share_done: float = 0) -> None:
    WorkerStatus.objects.update_or_create(
        name=name, defaults={"seen_at": timezone.now(), "stage": stage, "share_done": share_done}
    )


def forget_worker(name: str) -> None:
    WorkerStatus.objects.filter(name=name).delete()


def _at_stage(stage: str, share_done: float, note: str = "") -> Standing:
    return Standing(
        STAGE_NAMES.get(stage, "Starting"),
        DOWNLOAD_NOTE if stage == Stage.DOWNLOADING else note,
        round(100 * share_done) or None,
    )

"""Every change of a job's state. Each is one conditional UPDATE, so racing callers are safe."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from webapp.analysis.models import Draft, Job, Status
from webapp.core.broker import ANALYSE_TASK, celery_app
from webapp.recordings.models import Sample

logger = logging.getLogger(__name__)

# A worker renews its lease every second, so only a dead or frozen one lets this run out.
LEASE = timedelta(seconds=30)
# Enough to ride out a restart or two, and few enough that a sample that kills its worker stops.
MAX_TRIES = 3
INTERRUPTED = (
    "The analysis was cut short each time it was tried. "
    "The computer may have run out of memory, or been restarted."
)


@dataclass(frozen=True, slots=True)
class Claim:
    """One attempt's right to write to a job."""

    job_id: UUID
    attempt: int

    @property
    def job(self) -> QuerySet[Job]:
        """The job's row, or no row once the claim is lost."""
        return Job.objects.filter(pk=self.job_id, attempt=self.attempt, status=Status.RUNNING)


def enqueue(sample: Sample) -> None:
    Job.objects.create(sample=sample, queued_at=timezone.now())
    transaction.on_commit(lambda: nudge(sample.source))


def retry(sample: Sample) -> None:
    failed = Job.objects.filter(sample=sample, status=Status.FAILED)
    if failed.update(status=Status.QUEUED, queued_at=timezone.now(), tries=0, failure=""):
        transaction.on_commit(lambda: nudge(sample.source))


def nudge(source: str) -> None:
    """Ask a worker to look for waiting samples of this source."""
    try:
        celery_app().send_task(ANALYSE_TASK, args=[str(source)])
    except Exception:
        logger.warning("The broker took no message. The job stays queued.", exc_info=True)


def waiting(source: str) -> QuerySet[Job]:
    """A deleted or voided sample's job stays queued, and is taken if the sample comes back."""
    hidden = {f"sample__{field}__isnull": True for field in Sample.HIDDEN_BY}
    queued = Job.objects.filter(status=Status.QUEUED, sample__source=source, **hidden)
    return queued.order_by("queued_at")


def claim_next(source: str, worker: str) -> Claim | None:
    while job := waiting(source).first():
        won = Job.objects.filter(pk=job.pk, status=Status.QUEUED, attempt=job.attempt).update(
            status=Status.RUNNING,
            attempt=job.attempt + 1,
            tries=F("tries") + 1,
            worker=worker,
            lease_until=timezone.now() + LEASE,
            stage="",
            share_done=0,
        )
        if won:
            return Claim(job.pk, job.attempt + 1)
    return None


def renew(claim: Claim, stage: str, share_done: float) -> bool:
    """Extend the lease and report progress. False means that the work is no longer wanted."""
    lease_until = timezone.now() + LEASE
    return bool(claim.job.update(lease_until=lease_until, stage=stage, share_done=share_done))


@transaction.atomic
def finish(claim: Claim, draft: Draft) -> bool:
    """Store the draft, if the claim still holds."""
    if not claim.job.update(status=Status.DONE, lease_until=None):
        return False
    draft.save()
    Job.objects.filter(pk=claim.job_id).update(draft=draft)
    return True


def fail(claim: Claim, failure: str) -> None:
    """For a cause that another try would only meet again."""
    claim.job.update(status=Status.FAILED, lease_until=None, failure=failure)


def try_again(claim: Claim, failure: str) -> None:
    """`failure` is what people read if this was the last try."""
    _requeue_or_fail(claim.job, failure)


def hand_back(claim: Claim) -> None:
    """The worker was asked to stop. That is no fault of the sample's, and costs it no try."""
    claim.job.update(status=Status.QUEUED, lease_until=None, tries=F("tries") - 1)


def recover_expired(in_hand: Iterable[Claim] = ()) -> None:
    """A worker spares the jobs it has in hand, whose leases run out whenever a laptop sleeps."""
    spared = [claim.job_id for claim in in_hand]
    _recover(Q(lease_until__lt=timezone.now()) & ~Q(pk__in=spared))


def recover_held_by(worker: str) -> None:
    """A worker that starts holds nothing, so what bears its name need not wait out the lease."""
    _recover(Q(worker=worker))


def _recover(abandoned: Q) -> None:
    running = Job.objects.filter(abandoned, status=Status.RUNNING)
    if running.exists():
        _requeue_or_fail(running, INTERRUPTED)


def _requeue_or_fail(running: QuerySet[Job], failure: str) -> None:
    running.filter(tries__lt=MAX_TRIES).update(status=Status.QUEUED, lease_until=None)
    running.filter(tries__gte=MAX_TRIES).update(
        status=Status.FAILED, lease_until=None, failure=failure
    )

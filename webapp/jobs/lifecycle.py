"""Every change of a job's state. Each is one conditional UPDATE, so racing callers are safe."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from webapp.jobs import queues
from webapp.jobs.models import UNFINISHED, BaseJob, Status, job_models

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

    kind: type[BaseJob]
    job_id: UUID
    attempt: int

    @property
    def job(self) -> QuerySet[Any]:
        """The job's row, or no row once the claim is lost."""
        return self.kind.objects.filter(pk=self.job_id, attempt=self.attempt, status=Status.RUNNING)


def start(job: BaseJob) -> None:
    """Save a new job, in the same transaction as what it is to work on."""
    job.queued_at = timezone.now()
    job.save()
    _send_on_commit(job)


def restart(
    job: BaseJob,
    ended: Iterable[Status] = (Status.FAILED, Status.CANCELLED),
    length_ms: int | None = None,
) -> bool:
    """Queue a job afresh, if it ended in one of these ways. With no length, a worker finds it."""
    row = type(job).objects.filter(pk=job.pk, status__in=ended)
    afresh = {"tries": 0, "failure": "", "length_ms": length_ms}
    queued = row.update(status=Status.QUEUED, queued_at=timezone.now(), **afresh)
    if queued:
        _send_on_commit(job)
    return bool(queued)


def cancel(job: BaseJob) -> None:
    """Its worker finds out as it next renews the lease, and stops."""
    row = type(job).objects.filter(pk=job.pk, status__in=UNFINISHED)
    row.update(status=Status.CANCELLED, lease_until=None)


def claim(job: BaseJob, worker: str) -> Claim | None:
    """None if another worker was first, or the job no longer waits."""
    unclaimed = type(job).objects.filter(pk=job.pk, status=Status.QUEUED, attempt=job.attempt)
    won = unclaimed.update(
        status=Status.RUNNING,
        attempt=job.attempt + 1,
        tries=F("tries") + 1,
        worker=worker,
        lease_until=timezone.now() + LEASE,
        stage="",
        share_done=0,
        seconds_left=None,
    )
    return Claim(type(job), job.pk, job.attempt + 1) if won else None


def claim_next(queue: str, worker: str) -> Claim | None:
    job = queues.oldest_waiting(queue)
    return claim(job, worker) if job else None


def renew(claim: Claim, stage: str, share_done: float, seconds_left: float | None = None) -> bool:
    """Extend the lease and report progress. False means that the work is no longer wanted."""
    report = {"stage": stage, "share_done": share_done, "seconds_left": seconds_left}
    return bool(claim.job.update(lease_until=timezone.now() + LEASE, **report))


@transaction.atomic
def finish(claim: Claim, save_result: Callable[[], object]) -> bool:
    """Save the result and end the job, both or neither, if the claim still holds."""
    if not claim.job.update(status=Status.DONE, lease_until=None):
        return False
    save_result()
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


def _send_on_commit(job: BaseJob) -> None:
    # Robust, since the job is safe by then and its sender must not be told otherwise.
    transaction.on_commit(lambda: queues.send(job), robust=True)


def _recover(abandoned: Q) -> None:
    for kind in job_models():
        running = kind.objects.filter(abandoned, status=Status.RUNNING)
        if running.exists():
            _requeue_or_fail(running, INTERRUPTED)


def _requeue_or_fail(running: QuerySet[Any], failure: str) -> None:
    running.filter(tries__lt=MAX_TRIES).update(status=Status.QUEUED, lease_until=None)
    running.filter(tries__gte=MAX_TRIES).update(
        status=Status.FAILED, lease_until=None, failure=failure
    )

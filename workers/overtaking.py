"""Lets short recordings pass a long one, in a second model process that ends with the rush.

The main lane takes jobs strictly in order, so a long one is never kept from starting.
"""

from contextlib import suppress

from ml.audio.probe import probe
from ml.types import InputError
from webapp.core.files import local_path
from webapp.jobs import lifecycle
from webapp.jobs.models import BaseJob
from workers.lane import Lane

# A shorter recording is over too soon to be worth loading the models a second time.
LONG_MS = 10 * 60 * 1000
# A recording passes one that is at least this many times as long.
TIMES_AS_LONG = 3


def overtake(main: Lane, passing: Lane) -> None:
    """Work through the short recordings that wait behind the main lane's job."""
    held = main.claim
    if held is None:
        passing.close()
        return
    try:
        while main.claim == held and (claim := _claim_shorter(held, passing)):
            main.overtaken = held
            passing.attempt(claim)
    finally:
        main.overtaken = None


def _claim_shorter(held: lifecycle.Claim, passing: Lane) -> lifecycle.Claim | None:
    queues = lifecycle.waiting(passing.source)
    running = held.job.first()
    if running is None or not any(queue.exists() for queue in queues):
        return None
    length_ms = _length_ms(running)
    if length_ms < LONG_MS:
        return None
    for queue in queues:
        for job in queue.filter(length_ms=None):
            _length_ms(job)
    return passing.claim_next(length_ms // TIMES_AS_LONG)


def _length_ms(job: BaseJob) -> int:
    if job.length_ms is None:
        # A file that cannot be read is soon dealt with.
        job.length_ms = 0
        if job.sound:
            with suppress(InputError, FileNotFoundError), local_path(job.sound) as path:
                job.length_ms = probe(path).duration_ms
        type(job).objects.filter(pk=job.pk).update(length_ms=job.length_ms)
    return job.length_ms

"""A worker's jobs, run in the test's own process with real model processes."""

from webapp.jobs import queues
from webapp.jobs.models import Queue


def run_oldest(runner, queue):
    """False if no job waits there."""
    if job := queues.oldest_waiting(queue):
        runner.run(queue, type(job), job.pk)
    return bool(job)


def run_waiting(runner):
    for queue in Queue.values:
        while run_oldest(runner, queue):
            pass

"""The worker's Celery app, where `celery -A workers` looks for it."""

import os
import warnings
from collections.abc import Sequence

import django
from celery import signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
django.setup()

from webapp.jobs import broker
from webapp.jobs.models import Queue
from workers import tasks
from workers.service import Service

app = broker.celery_app()
app.conf.update(
    # The prefork pool would fork, which hangs after torch has run and which Windows cannot do.
    # The solo pool can deliver a message twice.
    worker_pool="threads",
    # A job from each queue, the three periodic tasks, and one to spare.
    worker_concurrency=len(Queue) + 4,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=broker.is_redis(),
    worker_redirect_stdouts=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    beat_schedule=tasks.SCHEDULE,
)
app.steps["worker"].add(Service)

# Django's logging stays, since it keeps patients' words out of the log.
signals.setup_logging.connect(lambda **_: None, weak=False)
# Celery's warning about root concerns pickled messages, which this worker does not accept.
warnings.filterwarnings("ignore", message="You're running the worker with superuser")


def start_worker(name: str, queues: Sequence[str] = ()) -> None:
    """Work on these queues, or else on all, until SIGINT or SIGTERM."""
    app.Worker(
        hostname=name,
        queues=[broker.celery_name(queue) for queue in queues],
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=not broker.is_redis(),
    ).start()

"""The Celery app. The web process sends tasks by name, so it never imports the worker's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from celery import Celery
from django.conf import settings
from kombu import Connection
from kombu.transport.sqlalchemy import Transport

ANALYSE_TASK = "hearken.analyse_waiting"
QUEUE = "hearken"

# This transport passes its options on to SQLAlchemy, so the interval has to be set on the class.
Transport.polling_interval = 0.25


@cache
def celery_app() -> Celery:
    app = Celery("hearken", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return app


def send(task: str, *arguments: str) -> None:
    with _connected() as connection:
        celery_app().send_task(task, args=arguments, connection=connection)


def declare_queue() -> bool:
    """Make the broker's tables and queue before two processes can race to. False: it is down."""
    try:
        with _connected() as connection:
            celery_app().amqp.queues[QUEUE](connection.default_channel).declare()
    except Exception:  # each transport has errors of its own
        return False
    return True


@contextmanager
def _connected() -> Iterator[Connection]:
    """A worker waits for its broker for ever. An upload must not wait for it at all."""
    limits = {}
    if settings.BROKER_URL.startswith("redis"):
        seconds = settings.CONNECT_SECONDS
        limits = {"socket_connect_timeout": seconds, "socket_timeout": seconds}
    with celery_app().connection_for_write(transport_options=limits) as connection:
        connection.ensure_connection(max_retries=0)
        yield connection

"""The Celery app. The web process sends tasks by name, so it never imports the worker's code."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from celery import Celery
from django.conf import settings
from kombu import Connection
from kombu import Queue as KombuQueue
from kombu.transport import TRANSPORT_ALIASES

from webapp.jobs.models import Queue
from webapp.jobs.sql_transport import POLL_SECONDS

# Every worker takes periodic tasks from this queue.
HOUSEKEEPING = "housekeeping"
ALL_QUEUES = (*Queue.values, HOUSEKEEPING)

TRANSPORT_ALIASES["sqla"] = "webapp.jobs.sql_transport:Transport"


class BrokerError(Exception):
    """Stands for the errors of every transport."""


def celery_name(queue: str) -> str:
    """Other programs may share the broker."""
    return f"hearken.{queue}"


def is_redis() -> bool:
    return settings.BROKER_URL.startswith("redis")


@cache
def celery_app() -> Celery:
    app = Celery("hearken", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        task_queues=[KombuQueue(name, routing_key=name) for name in map(celery_name, ALL_QUEUES)],
        task_default_queue=celery_name(HOUSEKEEPING),
        task_ignore_result=True,
        task_publish_retry=False,
        broker_transport_options={"polling_interval": POLL_SECONDS} if is_redis() else {},
        control_exchange="hearken",
    )
    return app


def send(task: str, queue: str, *arguments: str) -> None:
    send_many(queue, [(task, arguments)])


def send_many(queue: str, calls: Iterable[tuple[str, tuple[str, ...]]]) -> None:
    with _connected() as connection:
        for task, arguments in calls:
            celery_app().send_task(task, arguments, queue=celery_name(queue), connection=connection)


def message_count(queue: str) -> int:
    with _connected() as connection:
        return _bound(queue, connection).queue_declare().message_count


def purge(queue: str) -> None:
    with _connected() as connection:
        _bound(queue, connection).purge()


def declare_queues() -> bool:
    """Make the broker's tables and queues before two processes can race to. False: it is down."""
    try:
        with _connected() as connection:
            for queue in ALL_QUEUES:
                _bound(queue, connection).declare()
    except BrokerError:
        return False
    return True


def forget_delivered() -> None:
    """The SQL transport keeps every delivered message until its queue is purged."""
    for queue in ALL_QUEUES:
        if not message_count(queue):
            purge(queue)


def _bound(queue: str, connection: Connection) -> Any:
    return celery_app().amqp.queues[celery_name(queue)](connection.default_channel)


@contextmanager
def _connected() -> Iterator[Connection]:
    """A worker's consumer waits for the broker for ever. An upload must not wait for it at all."""
    seconds = settings.CONNECT_SECONDS
    limits = {"socket_connect_timeout": seconds, "socket_timeout": seconds} if is_redis() else {}
    try:
        with celery_app().connection_for_write(transport_options=limits) as connection:
            connection.ensure_connection(max_retries=0)
            yield connection
    except Exception as error:
        raise BrokerError(type(error).__name__) from error

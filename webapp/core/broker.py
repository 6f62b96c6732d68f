"""The Celery app. The web process sends tasks by name, so it never imports the worker's code."""

from functools import cache

from celery import Celery
from django.conf import settings
from kombu.transport.sqlalchemy import Transport

ANALYSE_TASK = "hearken.analyse_waiting"

# This transport passes its options on to SQLAlchemy, so the interval has to be set on the class.
Transport.polling_interval = 0.25


@cache
def celery_app() -> Celery:
    app = Celery("hearken", broker=settings.BROKER_URL, fixups=[])
    app.conf.update(
        task_default_queue="hearken",
        task_ignore_result=True,
        # An upload must not wait on a broker that is down. The sweep sends the message again.
        task_publish_retry=False,
        broker_connection_max_retries=None,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return app


def declare_queue() -> None:
    """Make the broker's tables and queue before two processes can race to."""
    app = celery_app()
    with app.connection_for_write() as connection:
        app.amqp.queues[app.conf.task_default_queue](connection.channel()).declare()

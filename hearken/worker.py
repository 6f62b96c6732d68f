"""`hearken worker`: a worker as a service of its own."""

import argparse
import os
import socket

from webapp.cli import server_setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--name",
        default=f"{os.getpid()}@{socket.gethostname()}",
        help="a name that no other worker has; one that is kept across restarts lets an "
        "interrupted job go on at once",
    )
    parser.add_argument(
        "--queue",
        action="append",
        default=[],
        dest="queues",
        metavar="QUEUE",
        help="take jobs only from this queue: transcript, recording, long-recording, training or "
        "video; it can be given more than once (default: all)",
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.open_existing_server(args)
    from webapp.jobs.models import Queue
    from workers.celery import start_worker

    if unknown := [queue for queue in args.queues if queue not in Queue.values]:
        known = ", ".join(Queue.values)
        raise SystemExit(f"hearken: no queue is called {unknown[0]}. Use {known}.")
    start_worker(args.name, args.queues)
    return 0

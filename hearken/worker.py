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
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    from workers.supervisor import run_worker

    server_setup.open_existing_server(args)
    from webapp.operations import schema

    if schema.applied() != schema.known():
        raise SystemExit(
            "hearken: the database belongs to another version of Hearken. "
            "Run the same version everywhere, and start `hearken serve` first."
        )
    run_worker(args.name)
    return 0

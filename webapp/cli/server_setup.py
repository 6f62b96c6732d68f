"""What the subcommands that use a server's data have in common."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

DEFAULT_PORT = 8000


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="the folder for the database and recordings (default: your user data folder)",
    )


def load_settings(args: argparse.Namespace) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    # Nothing that this process or its children write is for other accounts to read.
    os.umask(0o077)
    if args.data_dir:
        os.environ["HEARKEN_DATA_DIR"] = str(args.data_dir.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        raise SystemExit(f"hearken: check the environment variables: {error}") from error
    except OSError as error:
        raise SystemExit(f"hearken: cannot use the data folder: {error}") from error


def start_django(args: argparse.Namespace) -> None:
    from django.db import DatabaseError, connection

    load_settings(args)
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        raise SystemExit(f"hearken: cannot open the database: {error}") from error


def open_existing_server(args: argparse.Namespace) -> None:
    from django.conf import settings
    from django.db import connection

    start_django(args)
    if "django_migrations" not in connection.introspection.table_names():
        raise SystemExit(
            f"hearken: {settings.DATA_DIR} holds no server's data. "
            "Give the --data-dir that `hearken serve` uses."
        )


def open_database_to_serve(*, new_secret_key: bool) -> None:
    """Upgrades it, unless serving it would do harm or hide a loss."""
    from django.conf import settings

    from webapp.core import data_folder
    from webapp.operations import readiness, schema
    from webapp.privacy import erasure

    if new_secret_key:
        data_folder.accept_secret_key(settings.DATA_DIR)
    with explained("The server did not start"):
        if reason := readiness.reason_not_to_start():
            raise SystemExit(f"hearken: {reason}")
        schema.migrate()
    # Pages can still be read while a disk is full or a bucket is down.
    try:
        with explained("Warning: the database or the storage cannot be written to"):
            # The database may have been put back from a copy.
            if count := erasure.erase_again():
                print(f"Erased again, as the database is older than their erasure: {count:,}.")
            readiness.try_writing_to_database()
            readiness.try_writing_to_storage()
            # Or else a backup that root runs would make it, and the server could not read it.
            (settings.DATA_DIR / data_folder.BACKUP_FOLDERS_FILE).touch()
    except SystemExit as failure:
        print(failure, file=sys.stderr)


def stop_on_signals() -> None:
    """SIGINT too, since a shell starts its background jobs with that one ignored."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)


@contextmanager
def sole_use_of_data_folder() -> Iterator[None]:
    from django.conf import settings
    from filelock import FileLock, Timeout

    try:
        with FileLock(settings.DATA_DIR / "serve.lock", blocking=False):
            yield
    except Timeout:
        raise SystemExit(f"hearken: a server is already using {settings.DATA_DIR}.") from None


@contextmanager
def explained(outcome: str) -> Iterator[None]:
    """Ends the command in one line, for a failure whose cause lies outside Hearken."""
    from boto3.exceptions import Boto3Error
    from botocore.exceptions import BotoCoreError, ClientError
    from django.db import InternalError, OperationalError

    from ml.types import InputError

    # PostgreSQL's refusal to write to a replica is an InternalError.
    of_services = (OperationalError, InternalError, Boto3Error, BotoCoreError, ClientError)
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(f"hearken: {outcome}. It was stopped.") from None
    except (InputError, OSError, *of_services) as error:
        raise SystemExit(f"hearken: {outcome}. {first_line(error)}") from error


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or type(error).__name__


def address(port: int) -> str:
    from django.conf import settings

    return settings.HEARKEN_URL or f"http://127.0.0.1:{port}"


def add_link_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="the server's port, for the printed link"
    )


def settle_memory() -> None:
    """Otherwise every full garbage collection walks all of Django, and holds a page up."""
    import_module("webapp.urls")
    gc.collect()
    gc.freeze()
    # A page makes thousands of objects, and frees nearly all of them itself.
    gc.set_threshold(20_000)

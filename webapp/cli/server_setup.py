"""What the subcommands that use a server's data have in common."""

import argparse
import os
from pathlib import Path

DEFAULT_PORT = 8000


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="the folder for the database and recordings (default: your user data folder)",
    )


def start_django(args: argparse.Namespace) -> None:
    import django
    from django.db import OperationalError, connection

    # Nothing that this process or its children write is for other accounts to read.
    os.umask(0o077)
    if args.data_dir:
        os.environ["HEARKEN_DATA_DIR"] = str(args.data_dir.expanduser().resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    try:
        django.setup()
        connection.ensure_connection()
    except OperationalError as error:
        raise SystemExit(f"hearken: cannot open the database: {error}") from error
    except ValueError as error:
        raise SystemExit(f"hearken: check the environment variables: {error}") from error
    except OSError as error:
        raise SystemExit(f"hearken: cannot use the data folder: {error}") from error


def open_existing_server(args: argparse.Namespace) -> None:
    from django.conf import settings
    from django.db import connection

    start_django(args)
    if "django_migrations" not in connection.introspection.table_names():
        raise SystemExit(
            f"hearken: {settings.DATA_DIR} holds no server's data. "
            "Give the --data-dir that `hearken serve` uses."
        )


def address(port: int) -> str:
    from django.conf import settings

    return settings.HEARKEN_URL or f"http://127.0.0.1:{port}"


def add_link_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=DEFAULT_PORT, help="the server's port, for the printed link"
    )

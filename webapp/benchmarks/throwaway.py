"""Django on a database and a data folder that are thrown away."""

import os
import shutil
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from pathlib import Path

import django
from django.db import connection

from webapp.benchmarks.pages.postgres import NotInstalled, Postgres

IN_USE = "hearken"


@contextmanager
def throwaway_server(folder: Path, *, on_postgresql: bool) -> Iterator[None]:
    """Starts Django itself, since its database must exist first."""
    with ExitStack() as stack:
        if on_postgresql:
            os.environ["DATABASE_URL"] = stack.enter_context(_postgres()).new_database()
        _start_django(folder)
        yield


@contextmanager
def filled_server(folder: Path, fill: Callable[[], None], kept_in: Path | None) -> Iterator[None]:
    """On PostgreSQL. What `fill` made is kept for the day, and each run gets a copy of it."""
    if kept_in is None:
        with throwaway_server(folder, on_postgresql=True):
            fill()
            yield
        return
    # Its dates are counted back from the day on which it was filled.
    name = f"filled_{date.today():%Y_%m_%d}"
    kept_in.mkdir(parents=True, exist_ok=True)
    with _postgres(kept_in / "postgres") as server:
        is_filled = server.has_database(name)
        server.copy_database(name if is_filled else "template1", IN_USE)
        if is_filled:
            shutil.copytree(kept_in / name, folder, dirs_exist_ok=True)
        os.environ["DATABASE_URL"] = server.url(IN_USE)
        _start_django(folder)
        if not is_filled:
            fill()
            connection.close()
            shutil.copytree(folder, kept_in / name, dirs_exist_ok=True)
            server.copy_database(IN_USE, name)
        yield


def _postgres(kept_in: Path | None = None) -> Postgres:
    # So that no server is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return Postgres(kept_in=kept_in)
    except NotInstalled as error:
        raise SystemExit(f"hearken: {error}") from error


def _start_django(folder: Path) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    os.environ["HEARKEN_DATA_DIR"] = str(folder)
    django.setup()

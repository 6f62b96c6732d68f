"""Django on a database and a data folder that are thrown away."""

import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import django

from webapp.benchmarks.pages.postgres import NotInstalled, Postgres


@contextmanager
def throwaway_server(folder: Path, *, on_postgresql: bool) -> Iterator[None]:
    """Starts Django itself, since its database must exist first."""
    # So that no server is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        if on_postgresql:
            try:
                os.environ["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            except NotInstalled as error:
                raise SystemExit(f"hearken: {error}") from error
        os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
        os.environ["HEARKEN_DATA_DIR"] = str(folder)
        django.setup()
        yield

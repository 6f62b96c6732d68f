"""`hearken bench scale`: a large made-up clinic's pages, on a PostgreSQL that is thrown away."""

import os
import signal
import tempfile


def bench_scale() -> bool:
    """Starts Django itself, since its database must exist first."""
    import django

    from webapp.benchmarks.pages.postgres import NotInstalled, Postgres

    try:
        postgres = Postgres()
    except NotInstalled as error:
        raise SystemExit(f"hearken: {error}") from error
    # So that no server is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with postgres, tempfile.TemporaryDirectory(prefix="hearken-bench-") as folder:
        os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
        os.environ["HEARKEN_DATA_DIR"] = folder
        os.environ["DATABASE_URL"] = postgres.new_database()
        django.setup()
        from webapp.benchmarks.pages.run import measure

        return measure()

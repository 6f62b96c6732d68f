"""What `hearken serve` refuses to start on, and what the health page and the doctor notice."""

import runpy
from contextlib import contextmanager

import pytest
from django.core.cache import cache
from django.db import Error, connection, transaction
from django.test import Client

from tests.server import Visitor, session_of
from webapp.operations import checkup
from webapp.settings import services


def test_a_server_does_not_start_without_its_key_or_database_or_on_a_later_one(server):
    def refusal():
        ran = server.run("serve", "--no-worker")
        assert ran.returncode == 1
        assert "Traceback" not in ran.stderr
        return ran.stderr

    def stop():
        server.process.terminate()
        server.process.wait()

    Visitor(server.start("--no-worker")).add_transcript()
    stop()

    (server.data / "secret-key").unlink()
    assert "not the secret key" in server.run("doctor", "--quick").stdout
    assert "not the secret key" in refusal()
    session_of(server.start("--no-worker", "--new-secret-key"))
    stop()

    server.python(
        "from django.db import connection\n"
        "from django.db.migrations.recorder import MigrationRecorder\n"
        "MigrationRecorder(connection).record_applied('analysis', '9999_later')"
    )
    assert "newer version" in refusal()

    for path in server.data.glob("hearken.sqlite3*"):
        path.unlink()
    assert "the database has no clinic" in refusal()
    assert not server.query("SELECT name FROM sqlite_master")


@contextmanager
def read_only_database():
    """By the database's own switch, since root can write to any file."""
    with transaction.atomic(), connection.cursor() as cursor:
        is_sqlite = connection.vendor == "sqlite"
        cursor.execute("PRAGMA query_only=ON" if is_sqlite else "SET TRANSACTION READ ONLY")
        yield
        if is_sqlite:
            cursor.execute("PRAGMA query_only=OFF")
        transaction.set_rollback(True)


def test_a_read_only_database_is_not_healthy(team):
    assert [each.verdict for each in checkup.check_database()] == ["ok"]
    with read_only_database():
        assert Client().get("/health/").status_code == 503
    with read_only_database(), pytest.raises(Error, match=r"read.?only"):
        list(checkup.check_database())


def test_a_store_that_takes_no_file_is_not_healthy(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.MEDIA_ROOT.touch()
    cache.clear()
    assert Client().get("/health/").status_code == 503
    with pytest.raises(NotADirectoryError):
        list(checkup.check_storage())


@pytest.mark.parametrize(
    ("variables", "mode"),
    [
        ({"DATABASE_URL": "postgres://db.example/hearken"}, "require"),
        ({"DATABASE_URL": "postgres:///hearken", "PGHOST": "db.example"}, "require"),
        ({"DATABASE_URL": "postgres://db.example/hearken?sslmode=verify-full"}, "verify-full"),
        ({"DATABASE_URL": "postgres://db.example/hearken", "PGSSLMODE": "disable"}, None),
        ({"DATABASE_URL": "postgres://127.0.0.1/hearken"}, None),
        ({"DATABASE_URL": "postgres:///hearken"}, None),
    ],
)
def test_a_database_on_another_machine_is_never_reached_in_plain_text_unasked(
    monkeypatch, variables, mode
):
    for name in ("PGHOST", "PGSSLMODE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = runpy.run_path(services.__file__)
    assert settings["DATABASES"]["default"]["OPTIONS"].get("sslmode") == mode

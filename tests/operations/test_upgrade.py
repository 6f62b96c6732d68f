"""A data folder that version 0.1.0 wrote. `released.py` made it."""

import hashlib
import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.server import Server, session_of, wait_until

RELEASED = Path(__file__).with_name("released-0.1.0.zip")
# Signing in, the worker and the migrations themselves write to these.
IN_USE = ("django_", "auth_", "axes_", "sqlite_", "analysis_job")


@pytest.fixture
def shown(server):
    with ZipFile(RELEASED) as archive:
        archive.extractall(server.data)
    return json.loads((server.data / "shown.json").read_text())


def includes(new, old):
    """A later version may add keys to its JSON."""
    if isinstance(old, dict):
        return all(key in new and includes(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(includes, new, old))
    return new == old


def check_pages(server, shown):
    http = session_of(server)
    for sample, result in shown["results"].items():
        assert includes(http.get(f"{server.url}{sample}data/json/").json(), result)
        assert http.get(server.url + sample).ok
    for sample, checksum in shown["audio"].items():
        audio = http.get(f"{server.url}{sample}audio/").content
        assert hashlib.sha256(audio).hexdigest() == checksum
    assert "Therapy began" in http.get(server.url + shown["patient"]).text
    assert "A made-up cause." in http.get(server.url + shown["failed"]).text
    pages = [server.url + sample for sample in shown["unfinished"]]
    wait_until(lambda: all("Unreviewed draft" in http.get(page).text for page in pages))


def test_an_upgrade_keeps_every_value_and_result_and_finishes_the_jobs(server, shown):
    tables = [name for (name,) in server.query("SELECT name FROM sqlite_master WHERE type='table'")]
    selects = [
        f"SELECT {', '.join(f'[{row[1]}]' for row in columns)} FROM {table}"
        for table in tables
        if not table.startswith(IN_USE) and (columns := server.query(f"PRAGMA table_info({table})"))
    ]
    before = {select: set(server.query(select)) for select in selects}
    assert "earlier version" in server.run("doctor", "--quick").stdout
    assert "another version" in server.run("worker").stderr

    server.start()
    for select, rows in before.items():
        assert rows <= set(server.query(select)), select
    check_pages(server, shown)


def test_a_backup_made_before_an_upgrade_restores_into_postgresql(
    server, shown, postgres, tmp_path
):
    assert server.run("backup", tmp_path / "old.zip").returncode == 0
    new = Server(tmp_path / "new")
    new.variables["DATABASE_URL"] = postgres.new_database()
    restored = new.run("restore", tmp_path / "old.zip")
    assert restored.returncode == 0, restored.stderr
    try:
        check_pages(new.start(), shown)
    finally:
        new.close()

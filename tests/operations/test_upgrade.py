"""Data that released versions wrote. The `released_*.py` beside this made it."""

import hashlib
import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from csv import DictReader
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.operations.released_0_2_0 import FIGURES, figures_in
from tests.server import Server, session_of, wait_until

HERE = Path(__file__).parent
# Signing in, the worker and the migrations themselves write to these.
IN_USE = ("django_", "auth_", "axes_", "sqlite_", "analysis_job")
# To the consent record, which the exports of 0.2.0's data check.
MOVED = {("patients_patient", f"consents_to_{use}") for use in ("research", "training")}
RENAMED = "history_severityrating", "history_dailyrating"
# An unsigned draft is counted again by today's rules. `check_pages` reads what it holds.
RECOUNTED = {("analysis_draft", name) for name in ("document", "sums", "voices_confirmed")}


@pytest.fixture
def shown(server):
    with ZipFile(HERE / "released-0.1.0.zip") as archive:
        archive.extractall(server.data)
    return json.loads((server.data / "shown.json").read_text())


def includes(new, old):
    """A later version may add keys to its JSON."""
    if isinstance(old, dict):
        return all(key in new and includes(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(includes, new, old))
    return new == old


def parsed(value):
    return json.loads(value) if str(value).startswith("{") else value


def select_kept(server, table):
    names = (row[1] for row in server.query(f"PRAGMA table_info({table})"))
    columns = ", ".join(f"[{name}]" for name in names if (table, name) not in RECOUNTED | MOVED)
    return f"SELECT {columns} FROM {table}"


def check_pages(server, shown):
    http = session_of(server)
    for sample, result in shown["results"].items():
        now = http.get(f"{server.url}{sample}data/json/").json()
        if sample in shown["audio"]:
            # An unsigned recording of a conversation, in one voice.
            assert now["warnings"].pop()["code"] == "one_voice_found"
        assert includes(now, result)
        assert http.get(server.url + sample).ok
    for sample, checksum in shown["audio"].items():
        audio = http.get(f"{server.url}{sample}audio/").content
        assert hashlib.sha256(audio).hexdigest() == checksum
    assert "Therapy began" in http.get(server.url + shown["patient"]).text
    ratings = http.get(f"{server.url}{shown['patient']}entries/").text
    assert "Severity, from the parent: 3 on a scale of 0 to 9" in ratings
    assert "A made-up cause." in http.get(server.url + shown["failed"]).text
    pages = [server.url + sample for sample in shown["unfinished"]]
    wait_until(lambda: all("Unreviewed draft" in http.get(page).text for page in pages))


def test_an_upgrade_keeps_every_value_and_result_and_finishes_the_jobs(server, shown):
    tables = [name for (name,) in server.query("SELECT name FROM sqlite_master WHERE type='table'")]
    selects = [select_kept(server, table) for table in tables if not table.startswith(IN_USE)]
    before = {select: set(server.query(select)) for select in selects}
    assert "earlier version" in server.run("doctor", "--quick").stdout
    assert "another version" in server.run("worker").stderr

    server.start()
    for select, rows in before.items():
        now = {row[0]: list(map(parsed, row)) for row in server.query(select.replace(*RENAMED))}
        assert all(includes(now[row[0]], list(map(parsed, row))) for row in rows), select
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


@pytest.fixture
def released(tmp_path):
    """What 0.2.0 left: `data`, `backup.zip` and `shown.json`."""
    with ZipFile(HERE / "released-0.2.0.zip") as archive:
        archive.extractall(tmp_path / "released")
    return tmp_path / "released"


def rows_of(text):
    return list(DictReader(text.splitlines()))


def check_all_is_as_shown(server, released):
    shown, http = json.loads((released / "shown.json").read_text()), session_of(server)

    def get(path):
        response = http.get(server.url + path)
        assert response.ok, path
        return response.content.decode("utf-8-sig")

    for path, figures in shown["figures"].items():
        now = figures_in(get(path), ", ".join(FIGURES.values()))
        assert not Counter(figures) - Counter(now), path
    for sample, events in shown["events"].items():
        assert includes(rows_of(get(f"{sample}data/csv/")), rows_of(events)), sample
        (measures,) = rows_of(get(f"{sample}data/measures/"))
        in_files = (
            json.loads(get(f"{sample}data/json/"))["measures"]["percent_ss"],
            measures["percent_ss"],
        )
        (on_page,) = figures_in(get(sample), ".percent strong")
        assert [f"{float(each):.1f}" for each in in_files] == [on_page] * 2, sample
        amendment = get(f"{sample}sign/")
        if f"signed at {on_page} %SS, without one-syllable word repetitions" not in amendment:
            is_same = figures_in(amendment, ".percent strong") == [on_page]
            assert is_same == (sample != shown["named"]["being amended"]), sample
        assert "Edits here make an amendment" in get(f"{sample}review/")
    (rating,) = (path for path in shown["figures"] if "second-ratings" in path)
    assert "Not blind: began from the draft" in get(rating)
    pages = {name: get(path) for name, path in shown["named"].items()}
    assert "A test narrative" in get(f"{shown['named']['edited']}versions/1/")
    assert "Only one voice was found" in pages["one voice, in review"]
    assert "An amendment is under way" in pages["being amended"]
    assert http.get(f"{server.url}{shown['named']['edited']}audio/").content.startswith(b"RIFF")

    assert includes(rows_of(get("/exports/measures/")), rows_of(shown["research"]))
    training = ZipFile(BytesIO(http.get(f"{server.url}/exports/training/").content))
    # Those of Test Agrees and Test Agrees Again.
    assert sum(name.endswith(".wav") for name in training.namelist()) == 2
    assert "do not agree to being recorded" in pages["Test Withdrew All"]
    assert "do not agree to being recorded" not in pages["Test Agrees Again"]


def test_a_folder_of_0_2_0_opens_with_every_figure_as_it_was_shown(server, released):
    shutil.copytree(released / "data", server.data)
    check_all_is_as_shown(server.start(), released)
    has_version = "id IN (SELECT sample_id FROM review_signoff)"
    marks = server.query(f"SELECT DISTINCT {has_version}, was_signed FROM recordings_sample")
    assert set(marks) == {(True, True), (False, False)}


def test_only_what_families_sent_to_0_2_0_is_given_a_place(server, released):
    shutil.copytree(released / "data", server.data)
    with closing(sqlite3.connect(server.data / "hearken.sqlite3")) as database:
        # That is how 0.2.0 stored a sample from home, and this folder has none.
        database.executescript("UPDATE recordings_sample SET added_by_id = NULL WHERE rowid = 1")
    server.start("--no-worker")
    places = server.query("SELECT DISTINCT added_by_id IS NULL, place FROM recordings_sample")
    assert set(places) == {(True, "home"), (False, "")}


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_of_format_1_opens_with_every_figure_as_it_was_shown(
    server, released, database, request
):
    if database == "postgresql":
        server.variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    restored = server.run("restore", released / "backup.zip")
    assert restored.returncode == 0, restored.stderr
    check_all_is_as_shown(server.start(), released)

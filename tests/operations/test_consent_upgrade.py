"""The consent that 0.2.0 held in several places, in one record."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

LINES = """
    SELECT use, is_given, source FROM {app}_{person}consent
    WHERE person_id = (SELECT id FROM {app}_{person} WHERE name = '{name}') ORDER BY id
"""
# As 0.2.0's page noted a withdrawal.
WITHDREW = """
    INSERT INTO audit_entry
        (clinic_id, at, means, action, what, person_id, record_kind, is_about_erased)
    SELECT clinic_id, ?, 'page', 'changed', ?, id, '', 0 FROM learners_candidate WHERE name = ?
"""


def test_an_upgrade_gathers_every_consent_and_withdrawal(server, tmp_path):
    with ZipFile(Path(__file__).with_name("released-0.2.0.zip")) as archive:
        archive.extractall(tmp_path / "released")
    shutil.copytree(tmp_path / "released/data", server.data)
    what = "a person's consent, by withdrawing it"
    with closing(sqlite3.connect(next(server.data.glob("hearken.sqlite3")))) as database, database:
        database.execute(WITHDREW, ["2001-01-01 00:00:00", what, "Test Candidate"])
        database.execute(WITHDREW, ["2099-01-01 00:00:00", what, "Test Candidate Withdrew"])
    server.start()

    def lines(name, app="patients", person="patient"):
        return server.query(LINES.format(app=app, person=person, name=name))

    ticks = [("research", 1, "upgrade"), ("training", 1, "upgrade")]
    withdrew, by_link = ("recording", 0, "team"), [("care", 1, "link"), ("training", 0, "link")]
    assert lines("Test Agrees") == ticks
    assert lines("Test Withdrew Training") == [("training", 0, "team"), ticks[0]]
    assert lines("Test Agrees Again") == [withdrew, ("recording", 1, "team"), *ticks]
    assert lines("Test Referred") == by_link
    assert lines("Test Referred Withdrew") == [*by_link, withdrew, ("care", 0, "team")]
    assert lines("Test Referred Accepted") == [*by_link, by_link[0], ("training", 1, "link")]
    assert lines("Test Candidate Withdrew", "learners", "candidate") == [withdrew]
    assert lines("Test Candidate", "learners", "candidate") == [withdrew, ("recording", 1, "link")]

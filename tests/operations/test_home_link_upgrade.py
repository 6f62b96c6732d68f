"""The links and comments that 0.2.0 stored."""

import sqlite3
from contextlib import closing
from pathlib import Path
from shutil import copytree
from zipfile import ZipFile

import requests

from tests.server import session_of
from webapp.accounts.links import hash_of

# As 0.2.0 stored a link for home, a rating that came by it, and a referral's last answer.
PATIENT = "(SELECT id FROM patients_patient WHERE name = 'Test Referred Accepted')"
LINK_ID = "a" * 32
STORED = f"""
    INSERT INTO portal_link (id, created_at, clinic_id, token_hash, expires_at)
    SELECT '{LINK_ID}', '2024-06-01', clinic_id, '{hash_of("old")}', '2999-01-01'
    FROM patients_patient WHERE id = {PATIENT};
    INSERT INTO triage_familylink (link_ptr_id, patient_id, purpose, is_public, note, scale, rater)
    VALUES ('{LINK_ID}', {PATIENT}, 'home', 0, '', '1-10', 'parent');
    INSERT INTO history_severityrating
        (id, created_at, patient_id, date, rater, scale, value, comment)
    VALUES ('{"b" * 32}', '2024-06-02', {PATIENT}, date('now'), 'parent', '1-10', 7, 'Please call');
    UPDATE triage_referral SET remarks = 'He is teased' WHERE patient_id = {PATIENT};
"""


def test_an_old_link_still_works_and_shows_nothing_and_old_comments_are_unread(server, tmp_path):
    with ZipFile(Path(__file__).with_name("released-0.2.0.zip")) as archive:
        archive.extractall(tmp_path / "released")
    copytree(tmp_path / "released/data", server.data)
    with closing(sqlite3.connect(server.data / "hearken.sqlite3")) as database:
        database.executescript(STORED)
    server.start("--no-worker")

    inbox = session_of(server).get(f"{server.url}/inbox/?whose=everyone").text
    assert "Please call" in inbox
    assert "He is teased" in inbox
    with requests.Session() as phone:
        phone.trust_env = False
        home, rating = (
            phone.get(f"{server.url}/r/old/{page}/").text for page in ("tasks", "rating")
        )
    assert "Give a rating" in home
    assert not [each for each in ("Please call", "Your week", "your code") if each in home]
    assert 'name="severity" value="10"' in rating

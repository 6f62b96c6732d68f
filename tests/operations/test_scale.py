import csv
import io
import sqlite3
from collections import Counter
from datetime import date
from zipfile import ZipFile

import pytest
from django.db import connection
from django.db.models.signals import post_init
from django.urls import reverse

from tests.clinic import make_draft, make_patient, make_session, sign, signed_in, speech
from tests.reports import pages_of
from webapp.benchmarks.exports.addresses import addresses_for
from webapp.benchmarks.exports.clinic import RECORDINGS_WITH_SOUND, make_full_clinic
from webapp.benchmarks.exports.run import client_of, fetch
from webapp.benchmarks.pages.clinic import Size
from webapp.benchmarks.pages.pages import queries_of, visitors_to
from webapp.benchmarks.pages.service import make_service
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample

# In place of SQLite's 1,000, so that a small clinic can pass it. A page of 25 rows fits.
EXPRESSION_DEPTH = 50
# On one page: in all, and of those that differ only in their values. A report has four samples.
MOST_QUERIES, MOST_ALIKE = 55, 4


def test_no_page_asks_again_for_each_row_or_member(db):
    size = Size(patients=24, referrals=MOST_ALIKE + 1, members=2 * (MOST_ALIKE + 1))
    lead, limited, *_ = visitors_to(make_service(size, sample_minutes=1))
    for visitor in (lead, limited):
        made = queries_of(visitor)
        assert {page: len(each) for page, each in made.items() if len(each) > MOST_QUERIES} == {}
        commonest = {page: Counter(each).most_common(1)[0] for page, each in made.items()}
        assert {page: sql for page, (sql, times) in commonest.items() if times > MOST_ALIKE} == {}


@pytest.fixture
def shallow_sqlite(db):
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, EXPRESSION_DEPTH)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, usual)


def test_every_list_and_export_takes_more_rows_than_sqlite_allows_terms(shallow_sqlite):
    more = EXPRESSION_DEPTH + 5
    admin = make_full_clinic(Size(patients=more, referrals=more, members=1)).members[0]
    client = client_of(admin)
    client.raise_request_exception = True
    got = {address: fetch(client, address) for address in addresses_for(admin)}

    def rows(address):
        return list(csv.DictReader(io.StringIO(got[address].content.decode("utf-8-sig"))))

    samples = Sample.objects.filter(session__patient__is_provisional=False).count()
    codes = [row["patient"] for row in rows(reverse("research_csv") + "?drafts=1")]
    assert (len(codes), len(set(codes)), codes) == (samples, more, sorted(codes))
    assert len(rows(reverse("audit_trail_csv"))) > samples
    assert len(rows(reverse("learner_results_csv"))) == more
    names = ZipFile(io.BytesIO(got[reverse("training_zip")].content)).namelist()
    assert sum(name.endswith(".wav") for name in names) == RECORDINGS_WITH_SOUND
    lists = ["patients", "history", "inbox", "triage", "deleted", "candidates", "api_patients"]
    assert {got[reverse(name)].status for name in lists} == {200}


def test_a_persons_export_reads_no_more_for_each_session_of_a_longer_record(team):
    client = signed_in(team.admin)

    def export_of(sessions):
        patient, read = make_patient(team), []
        for day in range(1, sessions + 1):
            sign(make_draft(make_session(team, patient, date=date(2024, 6, day)), speech(3)))

        def note(instance, **_):
            read.append(instance)

        post_init.connect(note, PatientSession)
        content = fetch(client, reverse("export_person", args=[patient.pk])).content
        post_init.disconnect(note, PatientSession)
        return len(read) / sessions, ZipFile(io.BytesIO(content))

    (few, _), (many, archive) = export_of(2), export_of(6)
    assert 0 < many <= few
    reports = [
        " ".join(pages_of(archive.read(name)))
        for name in sorted(archive.namelist())
        if name.endswith(".pdf")
    ]
    assert ["Bars are 95% intervals" in text for text in reports] == [False] * 5 + [True]

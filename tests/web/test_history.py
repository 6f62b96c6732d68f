from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.clinic import make_draft, make_patient, make_sample, make_session, speech
from tests.web.pages import text_of
from webapp.core.paging import ROWS_PER_PAGE


def listed(client, address="/sessions/", **filters):
    return list(client.get(address, filters).context["page"])


def test_the_history_filters_by_clinician_date_and_status(team, as_clinician):
    drafted = make_session(team, date=date(2024, 1, 10))
    waiting = make_session(team, date=date(2024, 2, 10), clinician=team.admin)
    empty = make_session(team, date=date(2024, 3, 10))
    make_draft(drafted, speech(10))
    make_draft(drafted, speech(10))
    make_sample(waiting)

    assert listed(as_clinician) == [empty, waiting, drafted]
    assert listed(as_clinician, clinician=team.admin.pk) == [waiting]
    assert listed(as_clinician, since="2024-02-10") == [empty, waiting]
    assert listed(as_clinician, until="2024-02-10") == [waiting, drafted]
    assert listed(as_clinician, status="done") == [drafted]
    assert listed(as_clinician, status="queued") == [waiting]
    assert listed(as_clinician, status="empty") == [empty]
    assert listed(as_clinician, drafted.patient.get_absolute_url()) == [drafted]


def test_a_filter_that_cannot_be_read_says_so(session, as_clinician):
    assert "year-month-day" in text_of(as_clinician.get("/sessions/", {"since": "soon"}))


def test_paging_keeps_the_filters(team, as_clinician):
    patient = make_patient(team)
    days = [date(2024, 1, 1) + timedelta(number) for number in range(ROWS_PER_PAGE + 1)]
    sessions = [make_session(team, patient, date=day) for day in days]
    assert "?status=empty&amp;page=2" in as_clinician.get("/sessions/?status=empty").text
    assert listed(as_clinician, status="empty", page=2) == sessions[:1]


@pytest.mark.parametrize("page", ["clinic", "patients", "patient", "session"])
def test_a_longer_list_takes_no_more_queries(team, session, as_clinician, page):
    address = {
        "clinic": "/sessions/",
        "patients": "/patients/",
        "patient": session.patient.get_absolute_url(),
        "session": session.get_absolute_url(),
    }[page]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert as_clinician.get(address).status_code == 200
        return len(captured)

    make_draft(session, speech(5))
    few = queries()
    for task in ("reading", "monologue", "conversation"):
        for each in (session, make_session(team), make_session(team, session.patient)):
            make_draft(each, speech(5), task=task)
    assert queries() == few


def test_a_sessions_samples_are_pooled_by_task(session, as_clinician):
    make_draft(session, speech(50, repeated=10))
    make_draft(session, speech(150, repeated=2))
    make_draft(session, speech(100, repeated=1), task="reading")
    make_sample(session)
    page = text_of(as_clinician.get(session.get_absolute_url()))
    # The counts are added up: the mean of the two percentages would be 10.7.
    assert "Pooled: 2 of 3 samples Unreviewed draft 6.0 %SS 12 of 200 syllables" in page
    assert "Above the usual threshold" in page
    assert "1.0 %SS 1 of 100 syllables" in page

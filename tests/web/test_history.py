from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ml.types import Notice
from tests.clinic import (
    make_draft,
    make_patient,
    make_sample,
    make_session,
    make_tap_count,
    reject_event,
    sign,
    speech,
)
from tests.web.pages import text_of
from webapp.audit.models import AuditEntry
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
    assert listed(as_clinician, status="draft") == [drafted]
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


@pytest.mark.parametrize("page", ["clinic", "patients", "patient", "session", "to do"])
def test_a_longer_list_takes_no_more_queries(team, session, as_clinician, page):
    address = {
        "clinic": "/sessions/",
        "to do": "/inbox/",
        "patients": "/patients/",
        "patient": session.patient.get_absolute_url(),
        "session": session.get_absolute_url(),
    }[page]

    def queries():
        # Or the second view would be folded into the first, and cost less.
        AuditEntry.objects.all().delete()
        with CaptureQueriesContext(connection) as captured:
            assert as_clinician.get(address).status_code == 200
        return len(captured)

    def add_one_of_each(session, task):
        make_draft(session, speech(5), task=task)
        reject_event(make_draft(session, speech(5, repeated=1), task=task))
        sign(make_draft(session, speech(5), task=task))
        make_tap_count(session, 10, 1, task=task)

    add_one_of_each(session, "conversation")
    few = queries()
    for task in ("reading", "monologue", "conversation"):
        for each in (session, make_session(team), make_session(team, session.patient)):
            add_one_of_each(each, task)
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


def test_the_history_filters_by_review_and_shows_the_result_that_stands(team, as_clinician):
    samples = {
        status: make_draft(make_session(team), speech(100, repeated=5))
        for status in ("draft", "in_review", "signed", "amending")
    }
    for status in ("in_review", "signed", "amending"):
        reject_event(samples[status])
    sign(samples["signed"])
    sign(samples["amending"])
    reject_event(samples["amending"], 1)
    # A rejected repetition's extra word is a syllable, so 5 of 100 becomes 4 of 101.
    shown = ["Draft 5.0", "In review 4.0", "Signed 4.0", "Being amended 4.0"]
    for (status, sample), words in zip(samples.items(), shown, strict=True):
        page = as_clinician.get("/sessions/", {"status": status})
        assert list(page.context["page"]) == [sample.session]
        assert f"{words} %SS" in text_of(page)


def test_a_pool_is_signed_only_when_all_of_it_is(session, as_clinician):
    sign(make_draft(session, speech(100, repeated=4)))
    second = make_draft(session, speech(100, repeated=2))
    address = session.get_absolute_url()
    assert "2 samples Draft until all is signed 3.0 %SS" in text_of(as_clinician.get(address))
    sign(second)
    assert "2 samples Signed 3.0 %SS" in text_of(as_clinician.get(address))


def test_a_session_does_not_pool_across_counting_rules(team, session, as_clinician):
    sign(make_draft(session, speech(100, repeated=4)))
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    make_draft(session, speech(100, repeated=4, blocks=1))
    page = text_of(as_clinician.get(session.get_absolute_url()))
    assert "One sample Signed 4.0 %SS" in page
    assert "One sample Unreviewed draft 1.0 %SS" in page


def test_a_pool_with_a_sample_in_another_language_has_no_range(session, as_clinician):
    warning = Notice("other_language", "This may not be English.")
    make_draft(session, speech(300, repeated=30, warnings=(warning,)))
    assert "No severity range" in text_of(as_clinician.get(session.get_absolute_url()))

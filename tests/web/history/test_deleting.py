from datetime import date, timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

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
from webapp.charts import series
from webapp.core.periodic import run_hourly_work
from webapp.history.models import ChartNote, DailyRating
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample
from webapp.records import corrections, deletion
from webapp.review import ratings


@pytest.fixture
def things(team, session):
    sample = make_draft(session, speech(3, repeated=1), seconds=1)
    reject_event(sample)
    ratings.ask(sign(sample), team.admin)
    entry = {"patient": session.patient, "date": date(2024, 6, 1), "added_by": team.admin}
    return {
        "patient": session.patient,
        "session": session,
        "sample": sample,
        "tap-count": make_tap_count(session, 10, 1),
        "rating": DailyRating.objects.create(rater="parent", scale="0-9", value=1, **entry),
        "note": ChartNote.objects.create(text="Therapy began", **entry),
    }


def post(client, action, kind, thing):
    return client.post(reverse(action, args=[kind, thing.pk]), follow=True)


def age(thing, **time):
    rows = type(thing).everything.filter(pk=thing.pk)
    rows.update(deleted_at=timezone.now() - timedelta(**time))


@pytest.mark.parametrize(
    ("kind", "left"),
    [("patient", 0), ("session", 2), ("sample", 3), ("tap-count", 3), ("rating", 3), ("note", 3)],
)
def test_what_is_deleted_leaves_the_history_and_can_come_back(things, as_clinician, kind, left):
    post(as_clinician, "delete", kind, things[kind])
    assert len(series.of(things["patient"]).days) == left
    age(things[kind], days=29, hours=23)
    deletion.purge_expired()
    assert "Bring back" in text_of(as_clinician.get("/deleted/"))
    assert "Brought back" in text_of(post(as_clinician, "restore", kind, things[kind]))
    assert len(series.of(things["patient"]).days) == 4


def test_nothing_of_a_deleted_patient_opens_or_is_listed(things, as_clinician):
    post(as_clinician, "delete", "patient", things["patient"])
    for kind in ("patient", "session", "sample"):
        assert as_clinician.get(things[kind].get_absolute_url()).status_code == 404
    assert as_clinician.get(reverse("sample_audio", args=[things["sample"].pk])).status_code == 404
    for address in ("/patients/", "/sessions/", "/inbox/"):
        assert "Test Child" not in as_clinician.get(address).text


def test_a_session_comes_back_without_what_was_deleted_before_it(things, as_clinician):
    for kind in ("sample", "session"):
        post(as_clinician, "delete", kind, things[kind])
    assert "patient first" in text_of(post(as_clinician, "restore", "sample", things["sample"]))
    post(as_clinician, "restore", "session", things["session"])
    assert not Sample.objects.exists()


@pytest.mark.parametrize("kind", ["patient", "session", "sample"])
def test_after_30_days_the_worker_erases_rows_and_files(team, things, as_clinician, kind):
    sample, spared = things["sample"], make_sample(make_session(team))
    files = [Path(sample.original.path), Path(sample.job.draft.playback.path).parent]
    assert all(file.exists() for file in files)
    post(as_clinician, "delete", kind, things[kind])
    age(things[kind], days=30, minutes=1)
    assert post(as_clinician, "restore", kind, things[kind]).status_code == 404

    run_hourly_work()

    assert not any(file.exists() for file in files)
    assert not type(things[kind]).everything.filter(pk=things[kind].pk).exists()
    assert Sample.everything.get() == spared
    assert Path(spared.original.path).exists()
    for app in ("review", "history") if kind == "patient" else ("review",):
        assert not any(
            rows._base_manager.exists() for rows in apps.get_app_config(app).get_models()
        )


def test_an_erased_patients_name_is_in_no_other_record(team, things, as_clinician):
    right = make_patient(team, "Test Twin")
    corrections.move(things["sample"], make_session(team, right), reason="Slip", by=team.admin)
    age(things["patient"], days=31)
    deletion.purge_expired()
    page = text_of(as_clinician.get(right.get_absolute_url()))
    assert "from a patient since deleted" in page
    assert Path(right.sessions.get().samples.get().original.path).exists()


def test_a_deleted_sample_is_analysed_only_once_it_is_back(team, session):
    sample = make_sample(session)
    deletion.delete(session, by=team.admin)
    assert lifecycle.claim_next("transcript", "test") is None
    deletion.restore(session, by=team.admin)
    assert lifecycle.claim_next("transcript", "test").job_id == sample.job.pk


def test_the_demo_can_be_deleted_and_tried_afresh(as_clinician):
    as_clinician.post("/demo/")
    first = Sample.objects.get().session.patient
    post(as_clinician, "delete", "patient", first)
    as_clinician.post("/demo/")
    assert "another demo patient" in text_of(post(as_clinician, "restore", "patient", first))

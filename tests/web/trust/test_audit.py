import csv
import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.clinic import (
    PASSWORD,
    make_draft,
    make_patient,
    make_team,
    signed_in,
    speech,
    token_of,
    with_token,
)
from tests.web.pages import text_of
from webapp.audit.models import AuditEntry
from webapp.recordings.models import Sample
from webapp.records import corrections


@pytest.fixture
def sample(session):
    return make_draft(session, speech(3, repeated=1), seconds=1)


def about(person):
    return [str(entry) for entry in AuditEntry.objects.filter(person_id=person.pk).order_by("id")]


def test_an_admin_sees_who_viewed_played_changed_and_exported(team, as_admin, as_clinician, sample):
    patient = sample.session.patient
    as_clinician.get(sample.get_absolute_url())
    as_clinician.get(reverse("sample_audio", args=[sample.pk]))
    as_clinician.post(reverse("edit_patient", args=[patient.pk]), {"name": "Test Renamed"})
    as_clinician.get(reverse("sample_exports", args=[sample.pk]), {"pdf": ""})
    assert about(patient) == [
        "Viewed a sample's result",
        "Played a recording",
        "Changed a patient's details",
        "Exported a sample's report",
    ]
    page = as_admin.get("/audit/", {"person_id": patient.pk, "action": "played"})
    assert "Played a recording Test Renamed Test clinician" in text_of(page)
    assert "Exported a" not in text_of(page)
    assert sample.get_absolute_url() in page.text
    assert "Test" not in str(list(AuditEntry.objects.values()))


def test_one_listening_is_one_line_and_each_export_is_its_own(as_clinician, sample, clock):
    def listen_and_export():
        for start in (0, 100):
            audio = reverse("sample_audio", args=[sample.pk])
            as_clinician.get(audio, headers={"Range": f"bytes={start}-"})
            as_clinician.get(reverse("sample_data", args=[sample.pk, "json"]))

    listen_and_export()
    clock.advance(minutes=6)
    listen_and_export()
    assert [AuditEntry.objects.filter(action=a).count() for a in ("played", "exported")] == [2, 4]


def test_a_refused_form_or_a_locked_screen_changes_nothing(as_clinician, session, clock):
    edit = reverse("edit_patient", args=[session.patient_id])
    as_clinician.post(edit, {"name": ""})
    clock.advance(minutes=31)
    as_clinician.post(edit, {"name": "Test Renamed"})
    assert about(session.patient) == ["Viewed a patient's details"]


def test_a_post_that_is_turned_down_with_a_redirect_is_no_change(as_clinician, sample):
    again = reverse("analyse_again", args=[sample.pk])
    original = sample.original.name
    Sample.objects.update(original="")
    assert as_clinician.post(again).status_code == 302
    assert about(sample.session.patient) == []
    # The first one's error is still waiting to be shown.
    Sample.objects.update(original=original)
    as_clinician.post(again)
    assert [entry.action for entry in AuditEntry.objects.exclude(person_id=None)] == ["changed"]


def test_a_refusal_is_noted_and_no_clinic_learns_of_anothers_patient(team, sample):
    outsider = make_team("south.example").coordinator
    for visitor in (team.coordinator, outsider):
        assert signed_in(visitor).get(sample.get_absolute_url()).status_code == 403
    refusals = AuditEntry.objects.filter(action="refused").values_list("clinic", "by", "person_id")
    assert set(refusals) == {
        (team.clinic.pk, team.coordinator.pk, sample.session.patient_id),
        (outsider.clinic_id, outsider.pk, None),
    }


def test_sign_ins_wrong_passwords_and_changes_to_the_team_are_noted(team, as_admin, client):
    for password in ("wrong", PASSWORD):
        client.post("/sign-in/", {"username": team.clinician.email, "password": password})
    as_admin.post(reverse("issue_reset_link", args=[team.clinician.pk]))
    assert AuditEntry.objects.filter(by=team.clinician, action="entered").count() == 1
    assert about(team.clinician) == [
        "Was refused sign-in at the password",
        "Changed a member's access, by making a reset link",
    ]


def test_a_call_is_noted_as_its_members_through_the_api(team, sample):
    with_token(token_of(team.clinician)).get(reverse("api_sample", args=[sample.pk]))
    entry = AuditEntry.objects.get()
    assert (entry.by, entry.means, entry.record_id) == (team.clinician, "api", sample.pk)


def test_a_clinics_export_is_noted_for_each_patient_in_it(team, as_admin):
    agrees, declines = make_patient(team, consents_to_research=True), make_patient(team)
    as_admin.get(reverse("research_csv"))
    assert (about(agrees), about(declines)) == (["Exported the clinic's measures"], [])


def test_a_change_is_named_for_what_it_did(as_clinician, sample):
    void = reverse("void_sample", args=[sample.pk])
    as_clinician.get(void)
    as_clinician.post(void, {"reason": "Secretnote"})
    assert about(sample.session.patient) == [
        "Viewed a sample, to exclude it",
        "Changed a sample, by excluding it",
    ]


def test_a_merged_record_keeps_its_trail(team, as_clinician):
    kept, duplicate = make_patient(team), make_patient(team)
    as_clinician.get(duplicate.get_absolute_url())
    corrections.merge(kept, duplicate, by=team.clinician)
    assert about(kept) == ["Viewed a patient's record"]


def test_the_download_is_filtered_in_the_clinics_time_and_holds_no_formula(team, as_admin):
    team.clinic.time_zone = "Asia/Tokyo"
    team.clinic.save()
    as_admin.get(make_patient(team, "=1+1").get_absolute_url())
    answer = as_admin.get("/audit/csv/", {"action": "viewed"})
    (row,) = csv.DictReader(io.StringIO(answer.getvalue().decode("utf-8-sig")))
    assert (row["about"], row["by"], row["time"][-6:]) == ("'=1+1", "Test admin", "+09:00")
    earlier = (timezone.now() - timedelta(days=2)).date()
    assert "No entry matches" in text_of(as_admin.get("/audit/", {"until": earlier}))


def test_the_page_takes_as_many_queries_however_long_the_trail(team, as_admin):
    def queries():
        as_admin.get(make_patient(team).get_absolute_url())
        with CaptureQueriesContext(connection) as made:
            as_admin.get("/audit/")
        return len(made)

    counts = [queries() for _ in range(4)]
    assert counts[1] == counts[3]


def test_a_trail_that_cannot_be_written_goes_to_the_log(as_clinician, session, caplog):
    def refuse_entries(execute, sql, *rest):
        is_entry = sql.startswith('INSERT INTO "audit_entry"')
        return execute(sql.replace("audit_entry", "no_room") if is_entry else sql, *rest)

    with connection.execute_wrapper(refuse_entries):
        assert as_clinician.get(session.get_absolute_url()).status_code == 200
    assert "Viewed a session" in caplog.text
    assert str(session.pk) in caplog.text

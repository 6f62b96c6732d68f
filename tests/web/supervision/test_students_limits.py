"""What would make a student's work final, or change a signed report, with no countersignature."""

from datetime import timedelta

from django.urls import reverse

from tests import learners
from tests.clinic import (
    make_draft,
    make_patient,
    make_session,
    make_tap_count,
    sign,
    sign_assessment,
    signed_in,
    speech,
)
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.charts import series
from webapp.learners.models import Decision
from webapp.service import outcomes


def test_a_student_refiles_or_removes_only_what_is_not_signed(team, session, student):
    sample, other = make_draft(session, speech(9)), make_patient(team, "Test Other")
    addresses = [
        reverse("void_sample", args=[sample.pk]),
        reverse("correct_task", args=[sample.pk]),
        reverse("move", args=["sample", sample.pk, other.pk]),
        reverse("delete", args=["sample", sample.pk]),
        reverse("delete", args=["session", session.pk]),
        reverse("merge_patients", args=[other.pk, session.patient_id]),
    ]
    client = signed_in(student)
    assert {client.get(address).status_code for address in addresses} == {200}
    sign(sample)
    assert {client.post(address).status_code for address in addresses} == {403}


def test_a_student_neither_decides_nor_reopens_a_learners_grade(team, student):
    learners.switch_on(team)
    learners.make_result(team)
    sitting = team.clinic.candidates.get().sittings.get()
    form, client = open_form(signed_in(team.admin), sitting.get_absolute_url()), signed_in(student)
    values = form.values | {"level": "5", "comment": "By ear."}
    assert "a draft until a qualified assessor" in text_of(client.get(form.action))
    assert client.post(form.action, values | {"form_key": ""}).status_code == 403
    assert not Decision.objects.exists()
    assert form.send(**values).status_code == 302
    assert client.post(reverse("reopen_sitting", args=[sitting.pk])).status_code == 403


def test_a_students_counts_are_in_no_chart_of_signed_results(team, session, student):
    patient = session.patient
    make_tap_count(session, 100, 2)
    make_tap_count(make_session(team, patient, clinician=student), 100, 9)
    typed = {"date": session.date, "task": "reading", "percent_ss": 7, "added_by": student}
    patient.outside_counts.create(**typed)
    every, signed = series.of(patient), series.of(patient, signed_only=True)
    assert ([each.percent_ss for each in every.points], len(every.outside_counts)) == ([2, 9], 1)
    assert ([each.percent_ss for each in signed.points], len(signed.outside_counts)) == ([2], 0)


def test_a_students_own_rating_is_in_no_signed_chart_or_outcome(team, session, student):
    patient, typed = session.patient, {"scale": "0-9", "added_by": student}
    for day in (session.date, session.date + timedelta(weeks=2)):
        patient.daily_ratings.create(date=day, rater="clinician", value=8, **typed)
        patient.daily_ratings.create(date=day, rater="parent", value=2, **typed)
    assert len(series.of(patient).ratings) == 4
    assert [each.value for each in series.of(patient, signed_only=True).ratings] == [2, 2]
    assert [each.latest for each in outcomes.of(team.clinic.patients.all(), team.admin)] == [2]


def test_a_student_cannot_take_a_tap_count_from_a_signed_assessment(session, student):
    address = reverse("delete", args=["tap-count", make_tap_count(session, 100, 2).pk])
    assert signed_in(student).get(address).status_code == 200
    sign_assessment(session)
    assert signed_in(student).post(address).status_code == 403

"""The lead's view, and the admin's marking of leads, supervisors and students."""

from csv import DictReader
from dataclasses import replace

import pytest
from django.db.models import F
from django.urls import reverse

from ml.severity import NOT_VERBATIM
from tests.clinic import (
    make_draft,
    make_member,
    make_patient,
    make_session,
    make_tap_count,
    make_team,
    reject_event,
    sign,
    signed_in,
    speech,
)
from tests.web.open_form import open_form
from tests.web.test_care import ago, waiting
from webapp.audit.models import AuditEntry
from webapp.charts import series
from webapp.core.periodic import run_hourly_work
from webapp.history.models import Questionnaire
from webapp.inbox import families
from webapp.patients import care
from webapp.patients.models import Patient, Programme
from webapp.records import corrections, deletion
from webapp.review import ratings
from webapp.service import outcomes, snapshots
from webapp.service.models import OutcomeSnapshot


@pytest.fixture
def as_lead(team):
    return signed_in(make_member(team, "lead", is_lead=True))


def rows_of(answer):
    return list(DictReader(answer.content.decode("utf-8-sig").splitlines()))


def signed(team, patient, days, repeated, syllables=100, **fields):
    session = make_session(team, patient, date=ago(days))
    sample = make_draft(session, speech(syllables, repeated=repeated), **fields)
    sign(sample)
    return sample


def ends(viewer):
    found = outcomes.of(Patient.objects.all(), viewer)
    return {each.measure.name: (each.first, each.latest) for each in found}


def test_waiting_times_are_of_those_waiting_and_of_waits_that_ended(team, as_lead):
    for days in (10, 20, 60):
        waiting(team, days, priority=1)
    care.set_status(waiting(team, 50), "assessment", by=team.admin, on=ago(15))
    care.set_status(waiting(team, 300), "discharged", by=team.admin)
    care.set_status(waiting(team, 900), "therapy", by=team.admin, on=ago(400))
    deletion.delete(waiting(team, 999), by=team.admin)
    urgent, soon, routine, whole = as_lead.get(reverse("service")).context["bands"]
    assert (urgent.waiting.count, urgent.waiting.median) == (0, None)
    assert (soon.waiting.count, soon.waiting.median, soon.waiting.longest) == (3, 20, 60)
    assert (routine.taken_on.days, routine.left_otherwise, whole.waiting.count) == ([35], 1, 3)


def test_each_count_of_a_caseload_is_the_length_of_its_list(team, as_lead):
    programme = Programme.objects.create(clinic=team.clinic, name="Test programme")
    make_patient(
        team, clinician=team.clinician, status="therapy", programme=programme, due_on=ago(1)
    )
    make_patient(team, clinician=team.clinician, status="discharged")
    waiting(team, 7, clinician=team.clinician)
    make_patient(team)
    found = as_lead.get(reverse("service")).context["caseloads"]
    assert (found.whole.total, found.whole.overdue, found.whole.longest_wait) == (3, 1, 7)
    for row in (*found.by_clinician, *found.by_programme):
        counts = {f"status={status}": count for status, count in row.counts}
        for query, count in (counts | {"due=overdue": row.overdue, "": row.total}).items():
            page = as_lead.get(f"{reverse('patients')}?{row.query}&{query}").context["page"]
            assert page.paginator.count == count, (row.name, query)


def test_an_outcome_runs_between_signed_results_that_stand(team):
    patient = make_patient(team)
    corrections.void(signed(team, patient, 99, 30), reason="Test", by=team.admin)
    first = signed(team, patient, 90, 10)
    sign(make_draft(first.session, speech(300, repeated=6)))
    signed(team, patient, 50, 20)
    latest = signed(team, patient, 9, 3, seconds=1)
    reject_event(latest)
    sign(latest, amendment_reason="Test")
    reject_event(latest, 1)
    make_draft(make_session(team, patient, date=ago(1)), speech(100, repeated=50))
    signed(team, patient, 2, 40, task="monologue")
    signed(team, patient, 3, 40, place="home")
    # The word that is no longer a repetition is one more syllable.
    assert ends(team.admin) == {"%SS, conversation, signed": (4, 200 / 101)}
    ratings.ask(latest.sign_offs.first(), team.admin)
    assert ends(team.admin) == {"%SS, conversation, signed": (4, 20)}


def test_a_transcript_with_its_stutters_tidied_away_is_no_progress(team):
    patient = make_patient(team)
    signed(team, patient, 30, repeated=9)
    signed(team, patient, 20, repeated=6)
    tidy = replace(speech(100), warnings=(NOT_VERBATIM,))
    sign(make_draft(make_session(team, patient, date=ago(10)), tidy))
    assert list(ends(team.admin).values()) == [(9, 6)]
    assert [point.percent_ss for point in series.of(patient).points] == [9, 6]


def test_taps_ratings_scores_and_goals_each_have_their_own_outcome(team):
    patient, by = make_patient(team), {"added_by": team.clinician}
    student = make_member(team, "student", is_student=True)
    scale = Questionnaire.objects.create(
        clinic=team.clinic, name="Test scale", lowest=20, highest=100, higher_is_better=False
    )
    goal = patient.goals.create(date=ago(40), text="Order a meal", **by)
    for days, value in ((30, 8), (5, 2)):
        make_tap_count(make_session(team, patient, date=ago(days)), 200, value)
        patient.scores.create(questionnaire=scale, date=ago(days), value=10 * value, **by)
        goal.ratings.create(date=ago(days), value=10 - value, **by)
    make_tap_count(make_session(team, patient, date=ago(1), clinician=student), 100, 50)
    for days, value in ((30, 7), (24, 5), (23, 9), (7, 9), (6, 2), (0, 1)):
        patient.daily_ratings.create(date=ago(days), rater="parent", scale="0-9", value=value)
    patient.daily_ratings.create(date=ago(60), rater="parent", scale="1-10", value=10)
    assert ends(team.admin) == {
        "%SS, conversation, tap count": (4, 1),
        "Severity, 0 to 9, by the parent": (6, 1.5),
        "Test scale, 20 to 100": (80, 20),
        "Own goals, 0 to 10": (2, 8),
    }


def test_outcomes_are_summed_up_and_exported_without_research_consent(team, as_lead):
    patients = []
    for first, latest, by in ((9, 1, team.clinician), (5, 5, team.clinician), (2, 3, team.admin)):
        patients.append(make_patient(team, "=Test", status="therapy", clinician=by))
        signed(team, patients[-1], 30, first)
        signed(team, patients[-1], 1, latest)
    care.set_status(patients[0], "discharged", by=team.admin)
    (table,) = as_lead.get(reverse("outcomes"), {"by": "clinician"}).context["tables"]
    assert [(row.name, row.count, row.change) for row in table.rows] == [
        ("Test admin", 1, 1),
        ("Test clinician", 2, -4),
    ]
    assert (table.whole.lower, table.whole.same, table.whole.higher) == (1, 1, 1)
    (row,) = rows_of(as_lead.get(reverse("outcomes_csv"), {"who": "discharged"}))
    assert (row["patient"], row["clinician"], row["change"]) == ("'=Test", "Test clinician", "-8.0")
    assert AuditEntry.objects.get(action="exported").person_id == patients[0].pk


def test_the_caseloads_csv_has_each_wait(team, as_lead):
    care.set_status(waiting(team, 50, "A", priority=1), "assessment", by=team.admin, on=ago(15))
    waiting(team, 8, "B", clinician=team.clinician)
    seen, waits = rows_of(as_lead.get(reverse("caseloads_csv")))
    assert (seen["last_wait_days"], seen["last_wait_priority"]) == ("35", "Soon")
    assert (waits["days_waiting"], waits["clinician"]) == ("8", "Test clinician")
    assert AuditEntry.objects.filter(action="exported").count() == 2


def test_an_admin_marks_duties_and_a_new_role_ends_those_that_do_not_fit(team, as_admin):
    def mark(member, **typed):
        answer = open_form(as_admin, reverse("duties", args=[member.pk])).send(**typed)
        member.refresh_from_db()
        return answer

    assert "cannot also be" in mark(team.clinician, is_student="on", is_lead="on").text
    mark(team.clinician, is_lead="on", title="Test title")
    mark(team.admin, is_supervisor="on", is_student="on")
    mark(team.coordinator, is_lead="on")
    assert (team.clinician.title, team.clinician.duties) == ("Test title", ["Lead"])
    assert (team.admin.duties, team.coordinator.duties) == (["Supervisor"], [])
    open_form(as_admin, reverse("membership", args=[team.clinician.pk])).send(role="coordinator")
    team.clinician.refresh_from_db()
    assert team.clinician.duties == []


@pytest.fixture
def snapshot(team, monkeypatch):
    """Of two patients, who count as many. It gives one of their samples."""
    monkeypatch.setattr(snapshots, "FEW_PATIENTS", 1)
    for name in ("Test One", "Test Two"):
        patient = make_patient(team, name, status="therapy")
        signed(team, patient, 30, 10)
        sample = signed(team, patient, 2, 4, seconds=1)
    run_hourly_work()
    return sample


def outcomes_page(client, **query):
    page = client.get(reverse("outcomes"), query)
    counts = [table.whole.count for table in page.context["tables"]]
    return counts, "as they stood at" in page.text


def test_a_snapshot_has_the_tables_that_the_page_would_work_out(snapshot, as_lead):
    for query in ({}, {"by": "clinician"}, {"who": "all"}):
        kept, fresh = (as_lead.get(reverse("outcomes"), query | now) for now in ({}, {"now": 1}))
        assert kept.context["taken_at"]
        assert kept.context["tables"] == fresh.context["tables"] != []
    assert outcomes_page(as_lead, who="discharged") == ([], False)


def test_a_snapshot_says_its_time_and_gives_way_to_newer_figures(team, snapshot, as_lead):
    deletion.delete(snapshot, by=team.admin)
    assert outcomes_page(as_lead) == ([2], True)
    assert outcomes_page(as_lead, now=1) == ([1], False)
    OutcomeSnapshot.objects.update(taken_at=F("taken_at") - snapshots.SHOWN_FOR)
    assert outcomes_page(as_lead) == ([1], False)
    run_hourly_work()
    assert outcomes_page(as_lead) == ([1], True)


def test_a_snapshot_is_kept_from_another_clinic_and_from_a_blind_rater(team, snapshot):
    assert outcomes_page(signed_in(make_team("south.example").admin)) == ([], False)
    ratings.ask(snapshot.sign_offs.get(), team.admin)
    assert outcomes_page(signed_in(team.admin)) == ([1], False)


def test_a_day_that_was_rated_twice_counts_once_as_on_the_patients_page(team):
    patient = make_patient(team)
    for days, value in ((30, 9), (30, 5), (29, 7), (0, 9), (0, 1)):
        patient.daily_ratings.create(date=ago(days), rater="parent", scale="0-9", value=value)
    assert ends(team.admin) == {"Severity, 0 to 9, by the parent": (6, 1)}


def test_a_date_given_after_discharge_is_overdue_everywhere(team, as_lead):
    patient = make_patient(team, status="discharged", due_on=ago(1))
    found = as_lead.get(reverse("service")).context["caseloads"]
    assert (found.whole.total, found.whole.overdue, found.by_clinician[-1].overdue) == (0, 1, 1)
    listed = as_lead.get(reverse("patients"), {"clinician": "all", "due": "overdue"}).context
    assert list(listed["page"]) == list(families.overdue(team.admin)) == [patient]
    assert [label for label, _, is_open in listed["tabs"] if is_open] == ["Overdue"]

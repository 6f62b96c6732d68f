import io
import zipfile
from datetime import date, timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.clinic import make_draft, make_patient, make_session, make_team, speech
from tests.therapy import FIRST_VISIT, make_goal, make_visit, rate_week
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.audit.models import AuditEntry
from webapp.charts import chart, series
from webapp.history.models import DailyRating, Goal, GoalRating, OutsideCount, Score
from webapp.patients import care
from webapp.privacy import erasure, export
from webapp.records import corrections
from webapp.triage.models import Referral

MODELS = DailyRating, Goal, GoalRating, OutsideCount, Score
# Each kind's correction, and what the record then says was replaced.
CORRECTIONS = {
    "rating": ({"value": 4}, "the value was 7"),
    "goal": ({"text": "Phone", "status": "reached"}, "the text was changed; the status was open"),
    "goal-rating": ({"value": 4}, "the value was 3"),
    "score": ({"date": "2024-05-01"}, "the date was 1 Jun 2024"),
    "outside-count": ({"percent_ss": 8}, "the %SS was 12.5"),
}


@pytest.fixture
def entries(team, adult, scale):
    dated = {"date": FIRST_VISIT, "added_by": team.clinician}
    goal = make_goal(team, adult)
    ease = {"rater": "patient", "topic": "ease", "scale": "0-10"}
    return {
        "rating": adult.daily_ratings.create(value=7, **ease, **dated),
        "goal": goal,
        "goal-rating": goal.ratings.create(value=3, **dated),
        "score": adult.scores.create(questionnaire=scale, value=61, **dated),
        "outside-count": adult.outside_counts.create(task="reading", percent_ss=12.5, **dated),
    }


def page_of(client, patient):
    return BeautifulSoup(client.get(patient.get_absolute_url()).text, "html.parser")


def parts(client, patient):
    return [each["id"] for each in page_of(client, patient).select("h2.part")]


def marks(client, patient):
    return [each.text for each in page_of(client, patient).select(".when-wide .mark title")]


@pytest.mark.parametrize("kind", CORRECTIONS)
def test_each_entry_is_corrected_deleted_and_brought_back(adult, entries, as_clinician, kind):
    entry, (typed, was) = entries[kind], CORRECTIONS[kind]
    address = reverse("correct_entry", args=[kind, entry.pk])
    assert address in as_clinician.get(reverse("entries", args=[adult.pk]), {"kind": kind}).text
    open_form(as_clinician, address).send()
    assert not adult.changes.exists()
    open_form(as_clinician, address).send(**typed)
    entry.refresh_from_db()
    assert all(str(getattr(entry, name)).startswith(str(value)) for name, value in typed.items())
    assert adult.changes.get().subject.endswith(was)
    assert AuditEntry.objects.filter(person_id=adult.pk, action="changed").exists()
    as_clinician.post(reverse("delete", args=[kind, entry.pk]))
    assert not type(entry).objects.exists()
    assert as_clinician.get(reverse("deleted")).status_code == 200
    as_clinician.post(reverse("restore", args=[kind, entry.pk]))
    assert type(entry).objects.get() == entry


def test_entries_are_merged_exported_and_erased(team, adult, entries, scale):
    kept = make_patient(team, "Test Kept", birth_date=None)
    corrections.merge(kept, adult, by=team.admin)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(export.as_zip(kept, team.admin))))
    for entry in entries.values():
        rows = archive.read(f"hearken-record/records/{entry._meta.label_lower}.json")
        assert str(entry.pk) in rows.decode()
    words = archive.read("hearken-record/reports/ratings-goals-and-scores.txt").decode()
    assert "Test impact: 61 (20 to 100, lower is better)" in words
    assert "Reading: 12.5 %SS, counted elsewhere" in words
    erasure.erase(kept)
    assert not any(model.everything.exists() for model in MODELS)
    assert team.clinic.questionnaires.get() == scale


def test_a_score_must_be_on_one_of_the_clinics_own_scales(team, adult, scale, as_clinician):
    other = make_team("south.example").clinic.questionnaires.create(
        name="Theirs", lowest=0, highest=100, higher_is_better=True
    )
    form = open_form(as_clinician, reverse("add_score", args=[adult.pk]))
    assert "runs from 20 to 100" in text_of(form.send(questionnaire=scale.pk, value=19.5))
    assert "Enter a number" in text_of(form.send(questionnaire=scale.pk, value="nan"))
    assert "valid choice" in text_of(form.send(questionnaire=other.pk, value=50))
    for day, value in [("2024-01-01", 100), ("2024-03-01", 20.5)]:
        form.send(questionnaire=scale.pk, value=value, date=day)
    assert marks(as_clinician, adult) == [
        "Test impact, 1 Jan 2024: 100",
        "Test impact, 1 Mar 2024: 20.5",
    ]


def test_a_scale_keeps_a_range_that_holds_its_scores(entries, scale, as_admin):
    form = open_form(as_admin, reverse("edit_questionnaire", args=[scale.pk]))
    assert "outside this range" in text_of(form.send(highest=60))
    assert "is in use" in text_of(form.send(remove="", follow=True))
    new = open_form(as_admin, reverse("add_questionnaire"))
    typed = {"lowest": 0, "highest": 5, "higher_is_better": "True"}
    assert "already" in text_of(new.send(name="TEST IMPACT", **typed))
    assert new.send(name="Test ease", **typed).status_code == 302


def test_a_count_from_elsewhere_says_so_and_is_never_joined(team, adult, entries, as_clinician):
    adult.outside_counts.create(
        task="reading", percent_ss=9, date=date(2024, 7, 1), added_by=team.clinician
    )
    make_draft(make_session(team, adult), speech(100, repeated=4), task="reading")
    svg = chart.draw(series.of(adult))
    assert "Reading, 1 Jun 2024: 12.5, counted elsewhere" in svg
    assert "Reading, 1 Jun 2024: 4.0, draft" in svg
    assert 'class="join"' not in svg
    page = text_of(as_clinician.get(adult.get_absolute_url()))
    assert "Reading Counted elsewhere 12.5 not measured not measured" in page


def test_a_page_opens_on_what_matters_and_draws_no_empty_chart(team, adult, child, as_clinician):
    assert parts(as_clinician, adult) == ["sessions"]
    for patient in (adult, child):
        make_goal(team, patient)
        rate_week(patient, FIRST_VISIT, [2] * 7)
    assert parts(as_clinician, adult) == ["goals", "ratings", "sessions"]
    assert parts(as_clinician, child) == ["ratings", "goals", "sessions"]
    assert [each.text for each in page_of(as_clinician, adult).select(".chart h3")] == ["Severity"]
    Referral.objects.create(patient=child, remarks="It began in May")
    care.set_status(child, "waiting", by=team.clinician)
    assert parts(as_clinician, child)[0] == "referral"


def test_a_long_line_of_ratings_is_drawn_as_weekly_means(child, as_clinician):
    for week in range(9):
        rate_week(child, FIRST_VISIT + timedelta(weeks=week), [week] * 6 + [9])
    drawn = marks(as_clinician, child)
    assert len(drawn) == 9
    assert drawn[2] == "Parent, 0 to 9, weekly mean, 15 Jun 2024: 3.0"


def test_the_pages_take_no_more_queries_as_therapy_goes_on(team, child, scale, as_clinician):
    def queries(week):
        session = make_visit(team, child, week, [1] * 7, 1)
        dated = {"date": session.date, "added_by": team.clinician}
        make_goal(team, child).ratings.create(value=week, **dated)
        child.scores.create(questionnaire=scale, value=50, **dated)
        with CaptureQueriesContext(connection) as made:
            for page in (child, session):
                as_clinician.get(page.get_absolute_url())
        return len(made)

    counts = [queries(week) for week in range(5)]
    assert counts[1] == counts[4]

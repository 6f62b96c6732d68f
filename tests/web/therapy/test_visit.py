from datetime import date

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.clinic import make_draft, make_session, make_tap_count, signed_in, speech
from tests.therapy import FIRST_VISIT, make_goal, make_visit, rate_week
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.history.models import DailyRating, GoalRating
from webapp.therapy import case_note

EVE = date(2024, 5, 31)


def cells(*values, row="parent_severity"):
    return {f"{row}_{place}": value for place, value in enumerate(values)}


def stored(patient, **which):
    return list(patient.daily_ratings.filter(**which).values_list("date__day", "value"))


@pytest.fixture
def visit(team, child):
    return make_session(team, child)


@pytest.fixture
def form(visit, as_clinician):
    return lambda: open_form(as_clinician, visit.get_absolute_url())


def test_one_save_takes_the_week_the_rating_the_notes_and_the_plan(team, child, visit, form):
    plan = {"status": "therapy", "due_on": "2024-06-08", "notes": "More praise."}
    sent = form().send(scale="0-9", clinicians_rating=2, **cells(3, 4, "", 0, 2, 2, 1), **plan)
    assert sent.status_code == 302
    assert stored(child, rater="parent") == [(25, 3), (26, 4), (28, 0), (29, 2), (30, 2), (31, 1)]
    child.daily_ratings.filter(date__day=26).update(comment="Tired")
    make_tap_count(visit, 200, 6)
    make_draft(visit, speech(100, repeated=4), task="reading", place="call")
    visit.refresh_from_db()
    lines = case_note.of_visit(visit, team.clinician).text.splitlines()
    assert lines[:9] == [
        "Test Child, 1 Jun 2024, with Test clinician.",
        "",
        "S: Severity, from the parent, 25 May 2024 to 31 May 2024: 3, 4, –, 0, 2, 2, 1; "
        "mean 2.0 over 6 days (scale 0 to 9).",
        "Parent’s comment, 26 May 2024: “Tired”",
        "",
        "O: Clinician’s severity rating: 2 on a scale of 0 to 9.",
        "Conversation: 3.0 %SS of 200 syllables (95% interval 1.4 to 6.4). "
        "Tap count, with no recording.",
        "Reading, call: 4.0 %SS of 100 syllables (95% interval 1.6 to 9.8). "
        "DRAFT, not signed by a clinician.",
        "",
    ]
    assert lines[-4:] == [
        "More praise.",
        "",
        "P: Status: in therapy.",
        "Next due 8 Jun 2024.",
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (cells(3), "Choose the scale"),
        ({"scale": "0-9", **cells(3, 10)}, "Sun 26 May: On this scale, give a number from 0 to 9"),
        ({"scale": "1-10", "clinicians_rating": 0}, "from 1 to 10"),
        ({"scale": "0-9", **cells(3, "2.5")}, "whole number"),
        ({"due_on": "2024-06-01"}, "after this session"),
    ],
)
def test_one_wrong_cell_saves_nothing_and_keeps_what_was_typed(child, form, typed, cause):
    page = text_of(form().send(notes="Typed words", **typed))
    assert cause in page
    assert "Typed words" in page
    assert not child.daily_ratings.exists()
    assert child.sessions.get().notes == ""


def test_what_comes_from_home_while_the_page_is_open_is_never_lost(child, form):
    rate_week(child, EVE, [5, *[None] * 6])
    opened = form()
    rate_week(child, EVE, [None, 6, 7, None, None, None, None])
    rate_week(child, EVE, [1] * 7, topic="practice", scale="")
    assert "it was changed to “7”" in text_of(opened.send(parent_severity_2=2))
    assert opened.send(parent_severity_3=4).status_code == 302
    assert stored(child, topic="severity") == [(25, 5), (26, 6), (27, 7), (28, 4)]
    assert len(stored(child, topic="practice")) == 7


def test_a_cell_is_corrected_or_emptied_and_the_record_says_so(child, form):
    rate_week(child, EVE, [10, 5, *[None] * 5], scale="1-10")
    child.daily_ratings.create(date=FIRST_VISIT, rater="parent", scale="0-9", value=1)
    form().send(**cells(9, ""))
    assert child.daily_ratings.values_list("value", "scale").first() == (9, "1-10")
    assert sorted(child.changes.values_list("action", "subject")) == [
        ("corrected", "Parent’s rating of 25 May 2024: the value was 10"),
        ("deleted", "Parent’s rating of 26 May 2024"),
    ]


def test_cells_are_not_saved_under_days_that_the_page_did_not_show(child, visit, form):
    opened = form()
    child.sessions.update(date=date(2024, 6, 3))
    assert "The date was changed" in text_of(opened.send(scale="0-9", **cells(3)))
    assert not child.daily_ratings.exists()


def test_what_was_rated_at_a_visit_follows_its_date_and_its_deletion(team, child, visit, form):
    goal = make_goal(team, child)
    client = form().client
    form().send(scale="0-9", clinicians_rating=2, **{f"goal_{goal.pk}": 6})
    open_form(client, reverse("edit_session", args=[visit.pk])).send(date="2024-06-04")
    assert DailyRating.objects.get().date == GoalRating.objects.get().date == date(2024, 6, 4)
    client.post(reverse("delete", args=["session", visit.pk]))
    assert not DailyRating.objects.exists()
    assert not GoalRating.objects.exists()
    client.post(reverse("restore", args=["session", visit.pk]))
    assert (DailyRating.objects.get().value, GoalRating.objects.get().value) == (2, 6)


def test_an_earlier_visit_leaves_the_plan_alone(team, child, form):
    make_visit(team, child, 1, [1] * 7, 1)
    assert not {"status", "due_on"} & set(form().values)


def test_a_students_note_is_a_draft_and_they_cannot_discharge(team, visit, form):
    team.clinician.is_student = True
    team.clinician.save()
    assert "cannot discharge" in text_of(form().send(status="discharged"))
    assert case_note.of_visit(visit, team.admin).text.startswith("DRAFT")


def test_a_coordinator_cannot_post_a_visit(team, child, visit, form):
    signed_in(team.coordinator).post(visit.get_absolute_url(), form().values | {"notes": "x"})
    assert child.sessions.get().notes == ""


def test_todays_visit_is_begun_once(child, as_clinician):
    pages = {as_clinician.post(reverse("start_visit", args=[child.pk])).url for _ in range(2)}
    assert pages == {child.sessions.get(date=timezone.localdate()).get_absolute_url()}


def test_an_earlier_week_of_any_topic_is_entered_with_no_session(adult, as_clinician):
    query = "?last=2024-05-31&rater=patient&topic=ease&scale=0-10"
    form = open_form(as_clinician, reverse("rating_week", args=[adult.pk]) + query)
    sent = form.send(earlier="", **cells(10, 0, row="patient_ease"))
    assert stored(adult, topic="ease", scale="0-10", rater="patient") == [(25, 10), (26, 0)]
    assert "18 May to 24 May 2024" in text_of(as_clinician.get(sent.url))

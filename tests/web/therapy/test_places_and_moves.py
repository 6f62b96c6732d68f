from datetime import date

import pytest
from django.urls import reverse

from tests.clinic import (
    make_draft,
    make_sample,
    make_session,
    sign,
    sign_assessment,
    speech,
    token_of,
    with_token,
)
from tests.therapy import make_goal, make_visit
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.assessment import versions
from webapp.charts import chart, series
from webapp.history.models import GoalRating
from webapp.recordings.models import Sample


def test_an_upload_says_where_it_was_made_and_that_can_be_corrected(session, as_clinician):
    open_form(as_clinician, reverse("add_sample", args=[session.pk])).send(text="the b-ball")
    sample = Sample.objects.get()
    assert sample.place == "clinic"
    open_form(as_clinician, reverse("correct_place", args=[sample.pk])).send(place="call")
    assert Sample.objects.get().place == "call"
    assert session.patient.changes.get().subject.endswith("the place was clinic")


@pytest.mark.parametrize(("given", "kept"), [({"place": "home"}, "home"), ({}, None)])
def test_the_api_takes_a_place_and_assumes_none(team, session, given, kept):
    api, address = (
        with_token(token_of(team.clinician)),
        reverse("api_add_sample", args=[session.pk]),
    )
    sample = {"task": "conversation", "text": "the b-ball"}
    assert api.post(address, sample | given).json()["place"] == kept
    assert api.post(address, sample | {"place": "park"}).status_code == 422


def test_home_and_clinic_are_separate_lines_and_a_comparison_says_so(team, child, as_clinician):
    for day, place in enumerate(["clinic", "", "home"], 1):
        make_draft(make_session(team, child, date=date(2024, 1, day)), speech(100), place=place)
    svg = chart.draw(series.of(child))
    assert svg.count('class="join"') == 1
    assert "Conversation, home, 3 Jan 2024" in svg
    assert "Conversation, 2 Jan 2024" in svg
    page = text_of(as_clinician.get(reverse("compare", args=[child.pk])))
    assert "Place Clinic Home" in page
    assert "made in different places" in page


@pytest.fixture
def misfiled(team, child):
    session = make_visit(team, child, 0, [3] * 7, 2)
    child.sessions.update(notes="Spoke of school")
    make_goal(team, child).ratings.create(
        session=session, date=session.date, value=5, added_by=team.clinician
    )
    return make_draft(session, speech(10))


def move_form(client, sample, patient):
    return open_form(client, reverse("move", args=["sample", sample.pk, patient.pk]))


def test_an_only_sample_can_take_its_session_and_notes(child, adult, misfiled, as_clinician):
    form = move_form(as_clinician, misfiled, adult)
    assert form.tag.select("[name=with_session]")
    form.send(with_session="on", reason="Wrong record")
    assert not child.sessions.exists()
    assert adult.sessions.get(samples=misfiled).notes == "Spoke of school"
    assert adult.daily_ratings.get().rater == "clinician"
    assert child.daily_ratings.count() == 7
    assert GoalRating.objects.get(session=None).goal.patient == child
    assert (child.changes.get().action, adult.changes.get().action) == ("moved_out", "moved_in")


def test_a_session_that_holds_more_stays(child, adult, misfiled, as_clinician):
    opened = move_form(as_clinician, misfiled, adult)
    make_sample(misfiled.session)
    assert not move_form(as_clinician, misfiled, adult).tag.select("[name=with_session]")
    assert "now holds more" in text_of(opened.send(with_session="on", reason="Wrong record"))
    assert not adult.sessions.exists()


def test_a_sample_signed_in_one_press_can_take_its_session(team, adult, misfiled, as_clinician):
    sign(misfiled, narrative="Test words")
    form = move_form(as_clinician, misfiled, adult)
    assert form.tag.select("[name=with_session]")
    form.send(with_session="on", reason="Wrong record")
    moved = adult.sessions.get(notes="Spoke of school")
    assert versions.standing(moved) is None
    again = sign_assessment(moved, amendment_reason="Wrong record")
    assert (again.report.subject, again.narrative) == ("Test Adult", "Test words")


def test_a_history_written_of_one_patient_goes_to_no_other(adult, misfiled, as_clinician):
    writing = open_form(as_clinician, reverse("write_assessment", args=[misfiled.session_id]))
    writing.send(history="Of the child")
    assert not move_form(as_clinician, misfiled, adult).tag.select("[name=with_session]")

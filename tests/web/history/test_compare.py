from datetime import date

import pytest
from django.urls import reverse

from tests.clinic import make_draft, make_patient, make_session, make_tap_count, sign, speech
from tests.reports import pages_of
from tests.web.pages import text_of


@pytest.fixture
def sessions(team):
    patient = make_patient(team)
    return [make_session(team, patient, date=date(2024, month, 1)) for month in (1, 2, 3, 4)]


@pytest.fixture
def compare(sessions, as_clinician):
    address = reverse("compare", args=[sessions[0].patient_id])
    return lambda **chosen: text_of(as_clinician.get(address, chosen))


def test_the_first_and_last_results_are_compared_unless_others_are_chosen(sessions, compare):
    for session, repeated in zip(sessions, (36, 30, 3), strict=False):
        sign(make_draft(session, speech(300, repeated=repeated)))
    assert "%SS 12.0 1.0 −11.0" in compare()
    assert "do not overlap" in compare()
    backwards = compare(first=sessions[1].pk, last=sessions[0].pk)
    assert "%SS 12.0 10.0 −2.0" in backwards
    assert "leave the change uncertain" in backwards


def test_no_change_is_given_between_different_counting_rules(team, sessions, compare):
    sign(make_draft(sessions[0], speech(100, repeated=9)))
    team.clinic.count_word_repetitions = False
    team.clinic.save()
    make_draft(sessions[1], speech(100, repeated=9))
    assert "%SS 9.0 0.0 95% interval" in compare()
    assert "No change is given. Word repetitions count in one" in compare()


def test_a_tap_count_is_compared_with_its_like(sessions, compare):
    make_tap_count(sessions[0], 100, 9)
    make_draft(sessions[1], speech(100, repeated=2))
    assert "No change is given. One is a tap count" in compare()
    make_tap_count(sessions[1], 100, 4)
    assert "%SS 9.0 4.0 −5.0" in compare()
    assert "Weighted SLD not measured not measured not measured" in compare()


def test_only_two_of_the_patients_own_sessions_compare(team, sessions, compare):
    assert "Neither session has a sample or a tap count" in compare()
    for session in sessions:
        make_tap_count(session, 100, 9)
    assert "two different sessions" in compare(first=sessions[-1].pk)
    assert "valid choice" in compare(first=make_session(team).pk)
    assert "%SS" not in compare(first="nonsense")


@pytest.mark.parametrize(("counted", "first"), [(None, 0), (1, 1), (3, 0)])
def test_therapy_that_ran_on_ratings_leads_to_a_discharge_report(
    sessions, as_clinician, counted, first
):
    patient, rated = sessions[0].patient, {"rater": "clinician", "scale": "0-9"}
    for session, value in zip(sessions, (7, 7, 3, 1), strict=True):
        patient.daily_ratings.create(date=session.date, value=value, **rated)
    if counted is not None:
        make_tap_count(sessions[counted], 100, 9)
    address = reverse("discharge_exports", args=[sessions[first].pk, sessions[3].pk])
    assert address in as_clinician.get(reverse("compare", args=[patient.pk])).text
    assert [each.value for each in as_clinician.get(address).context["report"].ratings] == [7, 1]


@pytest.mark.parametrize("reader", ["family", "colleague"])
def test_a_discharge_report_says_that_home_is_set_beside_clinic(sessions, as_clinician, reader):
    sign(make_draft(sessions[0], speech(300, repeated=36), place="home"), narrative="Test words")
    sign(make_draft(sessions[1], speech(300, repeated=3), place="clinic"))
    address = reverse("discharge_exports", args=[sessions[0].pk, sessions[1].pk])
    pdf = as_clinician.get(address, {"pdf": "", "reader": reader}).content
    assert "different places (home, then clinic)" in " ".join(pages_of(pdf))

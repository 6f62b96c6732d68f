from datetime import date

import pytest
from django.urls import reverse

from tests.clinic import make_draft, make_patient, make_session, make_tap_count, sign, speech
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
    assert "Nothing to compare yet" in compare()
    for session in sessions:
        make_tap_count(session, 100, 9)
    assert "two different sessions" in compare(first=sessions[-1].pk)
    assert "valid choice" in compare(first=make_session(team).pk)
    assert "%SS" not in compare(first="nonsense")

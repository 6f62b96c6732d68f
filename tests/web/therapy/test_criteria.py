from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from tests.clinic import make_member, make_patient, make_sample, make_session, signed_in
from tests.therapy import FIRST_VISIT, make_visit
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.patients import care
from webapp.records import corrections
from webapp.therapy import criteria

GOOD = [0, 1, 0, 1, 0, 1, 0]


def checked(child):
    return criteria.check(child, date(2026, 1, 1))


@pytest.mark.parametrize(
    ("week", "own", "scale", "shortfalls"),
    [
        (GOOD, 1, "0-9", []),
        (GOOD, 1, "0-10", []),
        ([1, 2, 1, 2, 1, 2, 1], 2, "1-10", []),
        ([1, 2, 1, 2, 1, 2, 1], 1, "0-9", ["3 days above the target", "0 days with no stuttering"]),
        ([0, 1, 0, 1, 0, 1, 1], 0, "0-9", ["3 days with no stuttering"]),
        ([0, 0, 0, 0, 0, 0, 2], 0, "0-9", ["1 day above the target"]),
        ([0, 0, 0, 0, 0, 0, None], 0, "0-9", ["6 of 7 days rated"]),
        ([None] * 7, None, "0-9", ["0 of 7 days rated", "no clinician’s rating"]),
        (GOOD, 2, "0-9", ["clinician’s rating above the target"]),
    ],
)
def test_a_visit_says_how_it_falls_short(team, child, week, own, scale, shortfalls):
    make_visit(team, child, 0, week, own, scale)
    assert checked(child).visits[0].shortfalls == shortfalls


def test_it_takes_three_visits_running_and_changes_no_status(team, child, as_clinician):
    seen = []
    for week, own in enumerate([0, 0, 2, 0, 1, 0]):
        session = make_visit(team, child, week, GOOD, own)
        seen.append((checked(child).met_running, checked(child).is_met))
    assert seen == [(1, False), (2, False), (0, False), (1, False), (2, False), (3, True)]
    assert "are met: 3 of 3 sessions running" in text_of(
        as_clinician.get(session.get_absolute_url())
    )
    second = child.sessions.order_by("date")[1]
    assert "not met: 2 of 3" in text_of(as_clinician.get(second.get_absolute_url()))
    child.refresh_from_db()
    assert child.status == ""


def test_todays_visit_counts_once_it_is_rated(team, child, as_clinician):
    for week in range(2):
        make_visit(team, child, week, GOOD, 0)
    address = as_clinician.post(reverse("start_visit", args=[child.pk])).url
    assert "2 of 3 sessions running. Today’s session is not yet" in text_of(
        as_clinician.get(address)
    )
    rated = open_form(as_clinician, address).send(clinicians_rating=0, follow=True)
    assert "0 of 3 sessions running" in text_of(rated)


def test_filing_a_home_video_does_not_break_the_run(team, child):
    for week in range(3):
        make_visit(team, child, week, GOOD, 0)
    make_sample(make_session(team, child, date=FIRST_VISIT + timedelta(10)), place="home")
    assert checked(child).is_met


def test_maintenance_widens_its_gaps_and_repeats_one_after_a_miss(team, child):
    care.set_status(child, "maintenance", by=team.clinician, on=FIRST_VISIT)

    def gaps():
        return [each.weeks_after for each in checked(child).maintenance.planned]

    assert gaps() == [2, 2, 4, 4, 8, 8, 16, 16]
    assert checked(child).maintenance.planned[-1].date == FIRST_VISIT + timedelta(weeks=60)
    make_visit(team, child, 2, GOOD, 0)
    make_visit(team, child, 4, GOOD, 0)
    assert gaps() == [4, 4, 8, 8, 16, 16]
    late = make_visit(team, child, 9, GOOD, 3)
    assert gaps() == [4, 4, 8, 8, 16, 16]
    assert checked(child).maintenance.planned[0].date == late.date + timedelta(weeks=4)
    care.set_status(child, "discharged", by=team.clinician, on=late.date)
    assert gaps() == []
    assert checked(child).summary.endswith("discharge, with the targets met at 2 of 3 sessions.")


def test_a_lead_changes_the_criteria_and_other_clinicians_cannot(team, child, as_clinician):
    make_visit(team, child, 0, [2] * 7, 2)
    address = reverse("edit_programme", args=[child.programme_id])
    assert as_clinician.get(address).status_code == 403
    team.clinician.is_lead = True
    team.clinician.save()
    form = open_form(signed_in(team.clinician), address)
    assert "Give up to 24 numbers" in text_of(form.send(weeks_between_visits="2, soon"))
    eased = {"parent_highest": 2, "clinician_highest": 2, "days_without_stuttering": 0}
    form.send(visits_running=1, weeks_between_visits="3 6;12", **eased)
    assert checked(child).is_met
    assert checked(child).criteria.weeks_between_visits == [3, 6, 12]
    assert "is in use" in text_of(form.send(remove="", follow=True))


@pytest.mark.parametrize("keeps_first", [True, False])
def test_a_merge_keeps_the_maintenance_schedule(team, child, keeps_first):
    began = date(2024, 6, 1)
    care.set_status(child, "maintenance", by=team.admin, on=began)
    other = make_patient(team)
    care.set_status(other, "assessment", by=team.admin)
    kept, duplicate = (child, other) if keeps_first else (other, child)
    corrections.merge(kept, duplicate, by=team.admin)
    kept.refresh_from_db()
    assert criteria.check(kept, timezone.localdate()).maintenance.began == began


def test_a_students_own_rating_does_not_count_but_a_week_they_typed_in_does(team, child):
    make_visit(team, child, 0, GOOD, 0)
    child.daily_ratings.update(added_by=make_member(team, "student", is_student=True))
    assert checked(child).visits[0].shortfalls == ["no clinician’s rating"]

"""Ratings, goals and visits for tests."""

from datetime import date, timedelta

from tests.clinic import make_session
from webapp.history.weeks import days_ending, eve_of

FIRST_VISIT = date(2024, 6, 1)


def rate_week(patient, last, values, **fields):
    """From home, unless `added_by` is given. None leaves a day unrated."""
    fields = {"rater": "parent", "scale": "0-9", **fields}
    for day, value in zip(days_ending(last), values, strict=True):
        if value is not None:
            patient.daily_ratings.create(date=day, value=value, **fields)


def make_visit(team, patient, week, values, own, scale="0-9"):
    """That many weeks after the first, with the parent's week and the clinician's rating."""
    session = make_session(team, patient, date=FIRST_VISIT + timedelta(weeks=week))
    rate_week(patient, eve_of(session.date), values, scale=scale)
    if own is not None:
        session.daily_ratings.create(
            patient=patient,
            date=session.date,
            rater="clinician",
            scale=scale,
            value=own,
            added_by=team.clinician,
        )
    return session


def make_goal(team, patient, text="Order in a café"):
    return patient.goals.create(date=FIRST_VISIT, text=text, added_by=team.clinician)

"""Two years of made-up therapy for one patient: the most that their pages have to show."""

import random
from datetime import timedelta

from django.utils import timezone

from webapp.accounts.models import User
from webapp.history.models import DailyRating, GoalRating, Rater, Scale, Topic
from webapp.patients.models import Patient
from webapp.therapy.models import Criteria

DAYS = 730
TOPICS = (Topic.SEVERITY, Topic.PRACTICE)


def add_therapy(patient: Patient, by: User) -> None:
    chance, today = random.Random(0), timezone.localdate()
    patient.programme = patient.clinic.programmes.create(name="Made-up programme")
    patient.save(update_fields=["programme"])
    Criteria.objects.create(programme=patient.programme)
    DailyRating.objects.bulk_create(
        DailyRating(
            patient=patient,
            date=today - timedelta(back),
            rater=Rater.PARENT,
            topic=topic,
            scale=Scale.FROM_ZERO if topic is Topic.SEVERITY else "",
            value=chance.randrange(2),
        )
        for back in range(DAYS)
        for topic in TOPICS
    )
    visits = list(patient.sessions.all())
    own = {"rater": Rater.CLINICIAN, "scale": Scale.FROM_ZERO, "value": 1, "added_by": by}
    DailyRating.objects.bulk_create(
        DailyRating(patient=patient, session=each, date=each.date, **own) for each in visits
    )
    goal = patient.goals.create(date=today - timedelta(DAYS), text="Made-up goal", added_by=by)
    GoalRating.objects.bulk_create(
        GoalRating(goal=goal, session=each, date=each.date, value=5, added_by=by) for each in visits
    )

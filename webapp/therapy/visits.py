"""What a visit rests on: the week before it, the criteria, the goals and the day's own entries."""

from dataclasses import dataclass
from datetime import date

from django.utils import timezone

from webapp.history.models import DailyRating, Rater, Score, Topic
from webapp.history.weeks import Week, eve_of, week_ending
from webapp.patients.models import PatientSession
from webapp.recordings.services import visits_of
from webapp.therapy import criteria
from webapp.therapy.goals import GoalProgress, goals_of


@dataclass(frozen=True, slots=True)
class Visit:
    session: PatientSession
    # Only the latest sets the patient's status and next due date.
    is_latest: bool
    week: Week
    clinicians_rating: DailyRating | None
    goals: list[GoalProgress]
    scores: list[Score]
    check: criteria.CriteriaCheck | None

    @property
    def next_due(self) -> date | None:
        due = self.session.patient.due_on
        return due if self.is_latest and due and due > self.session.date else None


def visit_at(session: PatientSession) -> Visit | None:
    """None for a session that holds what a family sent."""
    patient, day = session.patient, session.date
    from_then = dict(visits_of(patient).filter(date__gte=day).values_list("pk", "date"))
    if session.pk not in from_then:
        return None
    is_latest = max(from_then.values()) == day
    own = patient.daily_ratings.filter(date=day, rater=Rater.CLINICIAN, topic=Topic.SEVERITY)
    return Visit(
        session,
        is_latest,
        week_ending(patient, eve_of(day)),
        own.last(),
        goals_of(patient, day),
        list(patient.scores.filter(date=day).select_related("questionnaire")),
        criteria.check(patient, max(day, timezone.localdate()) if is_latest else day),
    )

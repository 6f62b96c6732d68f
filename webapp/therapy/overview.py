"""What a patient's page shows of their care, in the order that it matters for them."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils import timezone

from webapp.accounts.models import User
from webapp.charts import outcomes
from webapp.charts.progress import Figure, Progress, progress_of
from webapp.history.models import Rater, Score
from webapp.history.weeks import Week, week_ending
from webapp.patients.models import Patient
from webapp.therapy import criteria
from webapp.therapy.goals import GoalProgress, goals_of

# Below this age, therapy runs on a parent's ratings and not on the child's own goals.
PRESCHOOL_MONTHS = 6 * 12


@dataclass(frozen=True, slots=True)
class ScoreSeries:
    first: Score
    latest: Score
    figure: Figure | None


@dataclass(frozen=True, slots=True)
class Overview:
    # The names of those that have something to show.
    parts: list[str]
    progress: Progress
    # The one that ends with the latest rating from home.
    week: Week | None
    check: criteria.CriteriaCheck | None
    rating_figures: list[Figure]
    goals: list[GoalProgress]
    goal_figure: Figure | None
    scores: list[ScoreSeries]


def is_preschool(patient: Patient) -> bool:
    return patient.age_months is not None and patient.age_months < PRESCHOOL_MONTHS


def overview_of(patient: Patient, viewer: User, task: str) -> Overview:
    progress = progress_of(patient, viewer, task)
    notes, goals = progress.history.notes, goals_of(patient)
    check = criteria.check(patient, timezone.localdate())
    rating_figures = outcomes.rating_figures(patient, notes)
    latest = patient.daily_ratings.exclude(rater=Rater.CLINICIAN).last()
    by_questionnaire = defaultdict(list)
    for score in patient.scores.select_related("questionnaire"):
        by_questionnaire[score.questionnaire_id].append(score)
    has = {
        "goals": goals,
        "ratings": rating_figures or check,
        "scores": by_questionnaire,
        "speech": progress.tasks,
    }
    order = ["ratings", "goals", "speech", "scores"] if check or is_preschool(patient) else has
    return Overview(
        [part for part in order if has[part]],
        progress,
        week_ending(patient, latest.date) if latest else None,
        check,
        rating_figures,
        goals,
        outcomes.goal_figure(((each.goal, each.ratings) for each in goals), notes),
        [
            ScoreSeries(scores[0], scores[-1], outcomes.score_figure(scores, notes))
            for scores in by_questionnaire.values()
        ],
    )

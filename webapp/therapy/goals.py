from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from webapp.history.models import Goal, GoalRating, GoalStatus
from webapp.patients.models import Patient


@dataclass(frozen=True, slots=True)
class GoalProgress:
    goal: Goal
    # In order of date.
    ratings: list[GoalRating]

    @property
    def first(self) -> GoalRating | None:
        return self.ratings[0] if self.ratings else None

    @property
    def latest(self) -> GoalRating | None:
        return self.ratings[-1] if self.ratings else None

    @property
    def is_open(self) -> bool:
        return self.goal.status == GoalStatus.OPEN


def goals_of(patient: Patient, until: date = date.max) -> list[GoalProgress]:
    """Those set by that day, with their ratings so far. The open ones come first."""
    ratings = defaultdict(list)
    for each in GoalRating.objects.filter(goal__patient=patient, date__lte=until):
        ratings[each.goal_id].append(each)
    goals = [GoalProgress(each, ratings[each.pk]) for each in patient.goals.filter(date__lte=until)]
    return sorted(goals, key=lambda each: not each.is_open)

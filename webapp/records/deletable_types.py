"""The kinds of record that can be deleted, and how each is named and found."""

from dataclasses import dataclass
from functools import reduce

from django.db.models import Q

from webapp.accounts.models import User
from webapp.core.deletion import Deletable
from webapp.core.formatting import day
from webapp.history.models import (
    ChartNote,
    DailyRating,
    Goal,
    GoalRating,
    OutsideCount,
    Score,
    TapCount,
    Topic,
)
from webapp.patients.access import visible_to
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample


@dataclass(frozen=True, slots=True)
class Kind:
    model: type[Deletable]
    # The relations that lead from it to its patient.
    path: tuple[str, ...]

    def lookup(self, field_of_patient: str) -> str:
        return "__".join((*self.path, field_of_patient))

    def visible_to(self, user: User) -> Q:
        return visible_to(user, "__".join(self.path))


KINDS = {
    "patient": Kind(Patient, ()),
    "session": Kind(PatientSession, ("patient",)),
    "sample": Kind(Sample, ("session", "patient")),
    "tap-count": Kind(TapCount, ("session", "patient")),
    "rating": Kind(DailyRating, ("patient",)),
    "score": Kind(Score, ("patient",)),
    "goal": Kind(Goal, ("patient",)),
    "goal-rating": Kind(GoalRating, ("goal", "patient")),
    "outside-count": Kind(OutsideCount, ("patient",)),
    "note": Kind(ChartNote, ("patient",)),
}


def holders(thing: Deletable) -> list[Deletable]:
    """What it lies within, nearest first."""
    path = next(kind.path for kind in KINDS.values() if isinstance(thing, kind.model))
    return [reduce(getattr, path[: depth + 1], thing) for depth in range(len(path))]


def patient_of(thing: Deletable) -> Patient:
    return next(each for each in (thing, *holders(thing)) if isinstance(each, Patient))


def name_of(thing: Deletable) -> str:
    match thing:
        case PatientSession():
            return f"Session of {day(thing.date)}"
        case Sample():
            return f"{thing.get_task_display()} sample of {day(thing.session.date)}"
        case TapCount():
            return f"{thing.get_task_display()} tap count of {day(thing.session.date)}"
        case DailyRating():
            topic = "" if thing.topic == Topic.SEVERITY else f"{thing.topic} "
            return f"{thing.get_rater_display()}’s {topic}rating of {day(thing.date)}"
        case Score():
            return f"Score of {day(thing.date)}"
        case Goal():
            return f"Goal set on {day(thing.date)}"
        case GoalRating():
            return f"Goal’s rating of {day(thing.date)}"
        case OutsideCount():
            return f"%SS of {day(thing.date)}, counted elsewhere"
        case ChartNote():
            return f"Note of {day(thing.date)}"
    return "The whole record"

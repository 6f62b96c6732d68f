"""Each patient's first and latest value of each measure. No draft goes into one."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from statistics import fmean
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from ml.measures import unpack
from webapp.accounts.models import User
from webapp.core.people import batches
from webapp.history.models import (
    DailyRating,
    Goal,
    GoalRating,
    Rater,
    Scale,
    Score,
    TapCount,
    Topic,
)
from webapp.patients.models import Patient
from webapp.recordings.models import Place, Sample, Task
from webapp.review.models import SignOff
from webapp.review.status import hidden_from

# Stuttering varies by day, so daily ratings are compared by the week.
WEEK = timedelta(days=7)

Readings = dict[date, list[Any]]


class Measure(NamedTuple):
    """Only values that were come by in the same way are compared. They sort by `place`."""

    place: int
    name: str
    direction: str = ""


class Outcome(NamedTuple):
    patient_id: UUID
    measure: Measure
    first_date: date
    first: float
    latest_date: date
    latest: float

    @property
    def change(self) -> float:
        # Or two equal means could differ by a rounding error.
        return round(self.latest - self.first, 9)


def of(patients: QuerySet[Patient], viewer: User) -> list[Outcome]:
    ids = patients.order_by().values("pk")
    found = [
        *_signed(ids, viewer),
        *_tapped(ids, viewer),
        *_ratings(ids),
        *_scores(ids),
        *_goals(ids),
    ]
    return sorted(found, key=lambda each: each.measure)


def _signed(patients: QuerySet[Any], viewer: User) -> Iterator[Outcome]:
    samples = Sample.objects.filter(session__patient__in=patients.all())
    # A session in which the viewer rates a sample blind gives them nothing.
    samples = samples.exclude(session__in=hidden_from(viewer).values("session"))
    versions = samples.filter(sign_offs__isnull=False).order_by("sign_offs__version")
    rows = versions.values_list(
        "pk", "sign_offs", "session__patient", "session__date", "task", "place",
        "sign_offs__count_word_repetitions",
    )  # fmt: skip
    latest = {row[0]: row[1:] for row in rows}
    series = _series()
    for sign_off, patient, day, task, place, rule in latest.values():
        series[patient, task, place == Place.HOME, rule][day].append(sign_off)
    # A long history's sums are slow to read, and only its two ends are wanted.
    ends = {
        key: {day: days[day] for day in (min(days), max(days))}
        for key, days in series.items()
        if len(days) > 1
    }
    counts = {}
    for some in batches(pk for days in ends.values() for ids in days.values() for pk in ids):
        wanted = SignOff.objects.filter(pk__in=some).order_by()
        for pk, sums, rule in wanted.values_list("pk", "sums", "count_word_repetitions"):
            measures = unpack(sums, count_word_repetitions=rule)
            counts[pk] = measures.stuttered_syllables, measures.syllables
    for (patient, task, is_home, rule), days in ends.items():
        name = _percent_name(task, "signed, from home" if is_home else "signed", rule, viewer)
        counted = {day: [counts[pk] for pk in ids] for day, ids in days.items()}
        yield from _between_counts(patient, Measure(0, name), counted)


def _tapped(patients: QuerySet[Any], viewer: User) -> Iterator[Outcome]:
    counts = TapCount.objects.filter(
        session__patient__in=patients.all(), counted_by__is_student=False
    )
    series = _series()
    for patient, task, rule, day, *count in counts.values_list(
        "session__patient", "task", "count_word_repetitions", "session__date",
        "stuttered_syllables", "syllables",
    ):  # fmt: skip
        series[patient, task, rule][day].append(count)
    for (patient, task, rule), days in series.items():
        name = _percent_name(task, "tap count", rule, viewer)
        yield from _between_counts(patient, Measure(1, name), days)


def _ratings(patients: QuerySet[Any]) -> Iterator[Outcome]:
    ratings = DailyRating.objects.filter(patient__in=patients.all()).exclude(topic=Topic.PRACTICE)
    series = _series()
    for patient, topic, rater, scale, day, value in ratings.order_by().values_list(
        "patient", "topic", "rater", "scale", "date", "value"
    ):
        series[patient, topic, rater, scale][day].append(value)
    for (patient, topic, rater, scale), days in series.items():
        name = f"{Topic(topic).label}, {Scale(scale).label}, by the {Rater(rater).label.lower()}"
        better = "higher" if Topic(topic).higher_is_better else "lower"
        first, latest = min(days), max(days)
        if latest - first >= WEEK:
            early = [v for day in days if day < first + WEEK for v in days[day]]
            since = max(first + WEEK, latest - WEEK + timedelta(days=1))
            late = [v for day in days if day >= since for v in days[day]]
            measure = Measure(2, name, f"{better} is better")
            yield Outcome(patient, measure, first, fmean(early), latest, fmean(late))


def _scores(patients: QuerySet[Any]) -> Iterator[Outcome]:
    series = _series()
    for score in Score.objects.filter(patient__in=patients.all()).prefetch_related("questionnaire"):
        series[score.patient_id, score.questionnaire][score.date].append(score.value)
    for (patient, scale), days in series.items():
        measure = Measure(3, f"{scale.name}, {scale.range}", scale.direction)
        yield from _between_means(patient, measure, days)


def _goals(patients: QuerySet[Any]) -> Iterator[Outcome]:
    """The mean over a patient's goals, of those that were rated on two days."""
    measure = Measure(4, f"Own goals, 0 to {Goal.STEPS[-1]}", "higher is better")
    series, by_patient = _series(), defaultdict(list)
    ratings = GoalRating.objects.filter(goal__patient__in=patients.all())
    for patient, goal, day, value in ratings.values_list("goal__patient", "goal", "date", "value"):
        series[patient, goal][day].append(value)
    for (patient, _), days in series.items():
        by_patient[patient] += _between_means(patient, measure, days)
    for patient, goals in by_patient.items():
        if goals:
            yield Outcome(
                patient,
                measure,
                min(each.first_date for each in goals),
                fmean(each.first for each in goals),
                max(each.latest_date for each in goals),
                fmean(each.latest for each in goals),
            )


def _series() -> dict[Any, Readings]:
    return defaultdict(lambda: defaultdict(list))


def _percent_name(task: str, how: str, rule: bool, viewer: User) -> str:
    name = f"%SS, {Task(task).label.lower()}, {how}"
    if rule == viewer.clinic.count_word_repetitions:
        return name
    return f"{name}, {'with' if rule else 'without'} word repetitions"


def _between_counts(patient: UUID, measure: Measure, days: Readings) -> Iterator[Outcome]:
    """A day's counts of stuttered and of all syllables are pooled by adding them up."""
    pooled = {day: tuple(map(sum, zip(*counts, strict=True))) for day, counts in days.items()}
    percents = {day: [100 * some / every] for day, (some, every) in pooled.items() if every}
    return _between_means(patient, measure, percents)


def _between_means(patient: UUID, measure: Measure, days: Readings) -> Iterator[Outcome]:
    if len(days) > 1:
        first, latest = min(days), max(days)
        yield Outcome(patient, measure, first, fmean(days[first]), latest, fmean(days[latest]))

"""Each patient's first and latest value of each measure. No draft goes into one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from statistics import fmean
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, F, IntegerField, Max, Min, OuterRef, Q, QuerySet, Value, Window
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from webapp.accounts.models import Clinic, User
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
from webapp.recordings.models import Place, Sample
from webapp.review.models import SignOff
from webapp.review.result import is_tidied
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
    """A session in which the viewer rates a sample blind gives them nothing."""
    blind = list(hidden_from(viewer).values_list("session", flat=True))
    return for_no_viewer(patients, viewer.clinic, leaving_out=blind)


def for_no_viewer(
    patients: QuerySet[Patient], clinic: Clinic, leaving_out: Sequence[UUID] = ()
) -> list[Outcome]:
    """`leaving_out` has the sessions whose samples do not count."""
    ids = patients.order_by().values("pk")
    found = [
        *_signed(ids, clinic, leaving_out),
        *_tapped(ids, clinic),
        *_ratings(ids),
        *_scores(ids),
        *_goals(ids),
    ]
    return sorted(found, key=lambda each: each.measure)


def _signed(
    patients: QuerySet[Any], clinic: Clinic, leaving_out: Sequence[UUID]
) -> Iterator[Outcome]:
    versions = SignOff.objects.filter(
        ~Exists(SignOff.objects.filter(sample=OuterRef("sample"), version__gt=OuterRef("version"))),
        ~is_tidied("sample__"),
        sample__session__patient__in=patients,
        **{f"sample__{field}": None for field in Sample.HIDDEN_BY},
    )
    counts = versions.exclude(sample__session__in=leaving_out).annotate(
        patient=F("sample__session__patient"),
        date=F("sample__session__date"),
        task=F("sample__task"),
        is_home=Q(sample__place=Place.HOME),
        stuttered_syllables=Cast(KT("sums__tally__stuttered_syllables"), IntegerField()),
        syllables=Cast(KT("sums__tally__syllables"), IntegerField()),
    )
    return _percents(counts, 0, "signed", clinic)


def _tapped(patients: QuerySet[Any], clinic: Clinic) -> Iterator[Outcome]:
    counts = TapCount.objects.filter(session__patient__in=patients, counted_by__is_student=False)
    named = counts.annotate(
        patient=F("session__patient"), date=F("session__date"), is_home=Value(False)
    )
    return _percents(named, 1, "tap count", clinic)


def _percents(counts: QuerySet[Any], place: int, how: str, clinic: Clinic) -> Iterator[Outcome]:
    """A day's counts are pooled by adding them up."""
    alike = ["patient", "task", "is_home", "count_word_repetitions"]
    series = _ends(counts, alike, ["stuttered_syllables", "syllables"])
    for (patient, task, is_home, rule), days in series.items():
        parts = ["%SS", task, how, *["from home"] * is_home]
        if rule != clinic.count_word_repetitions:
            parts.append(f"{'with' if rule else 'without'} word repetitions")
        pooled = {day: map(sum, zip(*rows, strict=True)) for day, rows in days.items()}
        percents = {day: [100 * some / every] for day, (some, every) in pooled.items() if every}
        yield from _between_means(patient, Measure(place, ", ".join(parts)), percents)


def _ratings(patients: QuerySet[Any]) -> Iterator[Outcome]:
    """Where a day was rated twice, the later entry stands."""
    left_out = Q(topic=Topic.PRACTICE) | DailyRating.STUDENTS_OWN
    ratings = DailyRating.objects.filter(patient__in=patients).exclude(left_out)
    series = _ends(ratings, ["patient", "topic", "rater", "scale"], ["value"], within=WEEK)
    for (patient, topic, rater, scale), days in series.items():
        whose = "self-rated" if rater == Rater.PATIENT else f"by the {rater}"
        name = f"{Topic(topic).label}, {Scale(scale).label}, {whose}"
        better = "higher" if Topic(topic).higher_is_better else "lower"
        first, latest = min(days), max(days)
        if latest - first >= WEEK:
            since = max(first + WEEK, latest - WEEK + timedelta(days=1))
            early = [days[day][-1][0] for day in days if day < first + WEEK]
            late = [days[day][-1][0] for day in days if day >= since]
            # As with %SS, less stuttering is not everyone's aim.
            measure = Measure(2, name, "" if topic == Topic.SEVERITY else f"{better} is better")
            yield Outcome(patient, measure, first, fmean(early), latest, fmean(late))


def _scores(patients: QuerySet[Any]) -> Iterator[Outcome]:
    series = _series()
    for score in Score.objects.filter(patient__in=patients).prefetch_related("questionnaire"):
        series[score.patient_id, score.questionnaire][score.date].append(score.value)
    for (patient, scale), days in series.items():
        measure = Measure(3, f"{scale.name}, {scale.range}", scale.direction)
        yield from _between_means(patient, measure, days)


def _goals(patients: QuerySet[Any]) -> Iterator[Outcome]:
    """The mean over a patient's goals, of those that were rated on two days."""
    measure = Measure(4, f"Own goals, 0 to {Goal.STEPS[-1]}", "higher is better")
    series = _series()
    by_patient: dict[UUID, list[Outcome]] = defaultdict(list)
    ratings = GoalRating.objects.filter(goal__patient__in=patients)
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


def _ends(
    rows: QuerySet[Any], alike: list[str], values: list[str], within: timedelta = timedelta()
) -> dict[Any, Readings]:
    """The rows near the first and last date of each series. The rest are slow to read."""
    first, last = (Window(end("date"), partition_by=alike) for end in (Min, Max))
    near = rows.annotate(first=first, last=last).filter(
        Q(date__lte=F("first") + within) | Q(date__gte=F("last") - within)
    )
    series, width = _series(), len(alike)
    for row in near.order_by("created_at").values_list(*alike, "date", *values):
        series[row[:width]][row[width]].append(row[width + 1 :])
    return series


def _between_means(patient: UUID, measure: Measure, days: Readings) -> Iterator[Outcome]:
    if len(days) > 1:
        first, latest = min(days), max(days)
        yield Outcome(patient, measure, first, fmean(days[first]), latest, fmean(days[latest]))

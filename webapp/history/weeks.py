"""A week of a patient's daily ratings, as rows of seven cells."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from statistics import fmean

from webapp.history.models import DailyRating, Rater, Scale, Topic
from webapp.patients.models import Patient

DAYS = 7


@dataclass(frozen=True, slots=True)
class Row:
    """One person's ratings of one topic. Those on two scales are never averaged together."""

    rater: Rater
    topic: Topic
    # None for practice.
    scale: Scale | None
    # None for a day with no rating.
    cells: list[DailyRating | None]

    @property
    def label(self) -> str:
        return row_label(self.rater, self.topic)

    @property
    def values(self) -> list[int]:
        return [cell.value for cell in self.cells if cell]

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def summary(self) -> str:
        """Such as "mean 2.4 over 5 days"."""
        days = f"{len(self.values)} day{'s' * (len(self.values) != 1)}"
        if self.topic is Topic.PRACTICE:
            return f"{sum(self.values)} of {days}"
        return f"mean {self.mean:.1f} over {days}" if self.values else "not rated"


@dataclass(frozen=True, slots=True)
class Week:
    days: list[date]
    rows: list[Row]
    commented: list[DailyRating]

    @property
    def dated_rows(self) -> list[tuple[Row, list[tuple[date, DailyRating | None]]]]:
        return [(row, list(zip(self.days, row.cells, strict=True))) for row in self.rows]


def row_label(rater: Rater, topic: Topic) -> str:
    return f"{topic.label}, from the {rater.label.lower()}"


def days_ending(last: date) -> list[date]:
    return [last - timedelta(days=back) for back in reversed(range(DAYS))]


def eve_of(visit: date) -> date:
    """A day is rated at its end, so a visit's week ends the day before."""
    return visit - timedelta(days=1)


def week_ending(patient: Patient, last: date) -> Week:
    """Of the parent's and the patient's ratings. A clinician's belong to their visits."""
    days = days_ending(last)
    ratings = patient.daily_ratings.filter(date__range=(days[0], last))
    return week_of(ratings.exclude(rater=Rater.CLINICIAN), last)


def week_of(ratings: Iterable[DailyRating], last: date) -> Week:
    """`ratings` are in order of date. Where a day was rated twice, the later entry stands."""
    days = days_ending(last)
    within = [each for each in ratings if days[0] <= each.date <= last]
    groups: dict[tuple[str, str, str], dict[date, DailyRating]] = defaultdict(dict)
    for each in within:
        groups[each.rater, each.topic, each.scale][each.date] = each
    rows = [
        Row(Rater(rater), Topic(topic), Scale(scale) if scale else None, [*map(by_day.get, days)])
        for (rater, topic, scale), by_day in groups.items()
    ]
    rows.sort(key=lambda row: (Topic.values.index(row.topic), row.rater, row.scale or ""))
    return Week(days, rows, [each for each in within if each.comment])

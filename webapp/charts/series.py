"""A patient's figures over time. It takes a fixed number of queries, and reads no transcript."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse

from ml.measures import Measures, wilson_interval
from webapp.accounts.models import User
from webapp.history.models import ChartNote, DailyRating, OutsideCount, TapCount, Topic
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Place, Sample, Task
from webapp.review.pooling import pool_by_task
from webapp.review.result import SampleTotals, totals_of, with_totals
from webapp.review.status import hidden_from

TASKS, PLACES = list(Task), list(Place)


class Method(StrEnum):
    SAMPLE = "sample"
    TAP = "tap"


class Basis(NamedTuple):
    """What a reader must know of how a point was come by. Most of a history's are alike."""

    method: Method
    is_signed: bool
    parts: int
    signed_parts: int
    voices_confirmed: bool
    count_word_repetitions: bool


@dataclass(frozen=True, slots=True)
class Point:
    """What one session gave for one task, by one method and one counting rule, pooled."""

    session: PatientSession
    task: Task
    method: Method
    count_word_repetitions: bool
    # How many samples or tap counts were pooled, and how many of them are signed.
    parts: int
    signed_parts: int
    url: str
    syllables: int
    stuttered_syllables: int
    # A tap count has none.
    measures: Measures | None = None
    voices_confirmed: bool = True
    # Where its samples were made, as far as anybody said.
    places: tuple[Place, ...] = ()

    @property
    def place(self) -> str:
        """In words, such as "clinic and home"."""
        return " and ".join(self.places)

    @property
    def date(self) -> date:
        return self.session.date

    @property
    def is_signed(self) -> bool:
        return self.signed_parts == self.parts

    @property
    def basis(self) -> Basis:
        return Basis(*(getattr(self, name) for name in Basis._fields))

    @property
    def percent_ss(self) -> float | None:
        return 100 * self.stuttered_syllables / self.syllables if self.syllables else None

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.measures:
            return self.measures.shown_interval
        return wilson_interval(self.stuttered_syllables, self.syllables) if self.syllables else None

    @property
    def has_draft_interval(self) -> bool:
        return bool(self.measures and self.measures.percent_ss_draft_interval)

    @property
    def weighted_sld(self) -> float | None:
        return self.measures.weighted_sld if self.measures else None

    @property
    def syllables_per_minute(self) -> float | None:
        return self.measures.syllables_per_minute if self.measures else None

    @property
    def mean_repetition_units(self) -> float | None:
        return self.measures.mean_repetition_units if self.measures else None

    @property
    def longest_three_ms(self) -> float | None:
        return self.measures.longest_three_ms if self.measures else None


@dataclass(frozen=True, slots=True)
class History:
    """Each is in order of date."""

    points: Sequence[Point]
    ratings: Sequence[DailyRating]
    notes: Sequence[ChartNote]
    outside_counts: Sequence[OutsideCount] = ()

    @property
    def days(self) -> list[date]:
        counted: list[Point | OutsideCount] = [*self.points, *self.outside_counts]
        noted: list[DailyRating | ChartNote] = [*self.ratings, *self.notes]
        return [each.date for each in counted] + [each.date for each in noted]

    @property
    def tasks(self) -> list[Task]:
        used = {each.task for each in self.points} | {each.task for each in self.outside_counts}
        return [task for task in Task if task in used]

    def only(self, task: str) -> "History":
        return replace(
            self,
            points=[point for point in self.points if point.task == task],
            outside_counts=[count for count in self.outside_counts if count.task == task],
        )


def of(
    patient: Patient,
    *,
    viewer: User | None = None,
    signed_only: bool = False,
    until: date | None = None,
    with_ratings: bool = True,
) -> History:
    """`signed_only` leaves out drafts and students' own counts and ratings."""
    last = until or date.max
    sessions = patient.sessions.filter(date__lte=last)
    totals = totals_of(Sample.objects.filter(session__in=sessions), viewer)
    ratings = patient.daily_ratings.filter(topic=Topic.SEVERITY, date__lte=last)
    outside = patient.outside_counts.filter(date__lte=last)
    if signed_only:
        totals = [each for each in totals if each.is_signed]
        outside = outside.filter(added_by__is_student=False)
        ratings = ratings.exclude(DailyRating.STUDENTS_OWN)
    return History(
        points_of(sessions, totals, with_students=not signed_only),
        list(ratings) if with_ratings else [],
        list(patient.chart_notes.filter(date__lte=last)),
        list(outside),
    )


def measured_sessions(patient: Patient, viewer: User) -> list[UUID]:
    """The ids of those that give a point, in order of date."""
    samples = with_totals(Sample.objects.filter(session__patient=patient))
    seen = samples.exclude(pk__in=list(hidden_from(viewer).values_list("pk", flat=True)))
    taps = TapCount.objects.filter(session__patient=patient)
    columns = "session__date", "session__created_at", "session"
    found = {*seen.values_list(*columns), *taps.values_list(*columns)}
    return [session for *_, session in sorted(found)]


def points_of(
    sessions: QuerySet[PatientSession],
    totals: Sequence[SampleTotals],
    *,
    with_students: bool = True,
) -> list[Point]:
    """Those of these sessions' tap counts, and of the samples that gave `totals`."""
    taps = TapCount.objects.filter(session__in=sessions)
    if not with_students:
        taps = taps.filter(counted_by__is_student=False)
    points = [*_from_samples(totals), *_from_taps(taps)]
    return sorted(points, key=lambda p: (p.date, p.session.created_at, TASKS.index(p.task)))


def _from_samples(totals: Sequence[SampleTotals]) -> Iterator[Point]:
    by_id = PatientSession.everything.in_bulk({each.session_id for each in totals})
    placed = Sample.everything.filter(session__in=list(by_id)).exclude(place="")
    place_of = dict(placed.order_by().values_list("pk", "place"))
    for pool in pool_by_task(totals):
        session, members, measures = by_id[pool.session_id], pool.members, pool.measures
        places = {place_of.get(each.sample_id) for each in members}
        is_alone = len(members) == 1
        url = (
            reverse("sample", args=[members[0].sample_id])
            if is_alone
            else session.get_absolute_url()
        )
        yield Point(
            session,
            pool.task,
            Method.SAMPLE,
            measures.count_word_repetitions,
            parts=len(members),
            signed_parts=sum(each.is_signed for each in members),
            url=url,
            syllables=measures.syllables,
            stuttered_syllables=measures.stuttered_syllables,
            measures=measures,
            voices_confirmed=pool.voices_confirmed,
            places=tuple(place for place in PLACES if place in places),
        )


def _from_taps(taps: QuerySet[TapCount]) -> Iterator[Point]:
    groups = defaultdict(list)
    for count in taps.select_related("session"):
        groups[count.session, Task(count.task), count.count_word_repetitions].append(count)
    for (session, task, rule), counts in groups.items():
        yield Point(
            session,
            task,
            Method.TAP,
            rule,
            parts=len(counts),
            signed_parts=0,
            url=counts[0].get_absolute_url(),
            syllables=sum(count.syllables for count in counts),
            stuttered_syllables=sum(count.stuttered_syllables for count in counts),
        )

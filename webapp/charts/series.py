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

from ml.measures import Measures, pool, wilson_interval
from webapp.accounts.models import User
from webapp.history.models import ChartNote, SeverityRating, TapCount
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample, Task
from webapp.review.standing import Count, counts_of

TASKS = list(Task)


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
        return wilson_interval(self.stuttered_syllables, self.syllables) if self.syllables else None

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
    ratings: Sequence[SeverityRating]
    notes: Sequence[ChartNote]

    @property
    def days(self) -> list[date]:
        dated: list[Point | SeverityRating | ChartNote] = [*self.points, *self.ratings, *self.notes]
        return [each.date for each in dated]

    @property
    def tasks(self) -> list[Task]:
        return [task for task in Task if any(point.task == task for point in self.points)]

    def only(self, task: str) -> "History":
        return replace(self, points=[point for point in self.points if point.task == task])


def of(
    patient: Patient,
    *,
    viewer: User | None = None,
    signed_only: bool = False,
    until: date | None = None,
) -> History:
    """`signed_only` leaves drafts out. Tap counts and ratings are a person's own, and stay."""
    last = until or date.max
    return History(
        points_of(patient.sessions.filter(date__lte=last), viewer=viewer, signed_only=signed_only),
        list(patient.severity_ratings.filter(date__lte=last)),
        list(patient.chart_notes.filter(date__lte=last)),
    )


def points_of(
    sessions: QuerySet[PatientSession], *, viewer: User | None = None, signed_only: bool = False
) -> list[Point]:
    """A viewer who is rating a sample blind gets its draft in place of a colleague's result."""
    points = [*_from_samples(sessions, viewer, signed_only), *_from_taps(sessions)]
    return sorted(points, key=lambda p: (p.date, p.session.created_at, TASKS.index(p.task)))


def _from_samples(
    sessions: QuerySet[PatientSession], viewer: User | None, signed_only: bool
) -> Iterator[Point]:
    samples = Sample.objects.filter(session__in=sessions)
    counts = counts_of(samples, viewer)
    groups: dict[tuple[UUID, str, bool], dict[UUID, Count]] = defaultdict(dict)
    for pk, session_id, task in samples.values_list("pk", "session", "task"):
        if (count := counts.get(pk)) and (count.is_signed or not signed_only):
            groups[session_id, task, count.measures.count_word_repetitions][pk] = count
    by_id = PatientSession.everything.in_bulk({session_id for session_id, *_ in groups})
    for (session_id, task, rule), members in groups.items():
        session = by_id[session_id]
        if len(members) == 1:
            ((pk, count),) = members.items()
            measures, url = count.measures, reverse("sample", args=[pk])
        else:
            measures = pool([count.measures for count in members.values()])
            url = session.get_absolute_url()
        yield Point(
            session,
            Task(task),
            Method.SAMPLE,
            rule,
            parts=len(members),
            signed_parts=sum(count.is_signed for count in members.values()),
            url=url,
            syllables=measures.syllables,
            stuttered_syllables=measures.stuttered_syllables,
            measures=measures,
            voices_confirmed=all(count.voices_confirmed for count in members.values()),
        )


def _from_taps(sessions: QuerySet[PatientSession]) -> Iterator[Point]:
    groups = defaultdict(list)
    for count in TapCount.objects.filter(session__in=sessions).select_related("session"):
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

"""Two of a patient's sessions side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from webapp.accounts.models import User
from webapp.charts.series import Method, Point, points_of
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample, Task
from webapp.review.pooling import for_reporting
from webapp.review.result import totals_of

# Each row's label, its field of `Point`, what that is divided by, and the decimals shown.
FIGURES = (
    ("%SS", "percent_ss", 1, 1),
    ("Weighted SLD", "weighted_sld", 1, 1),
    ("Mean repetition units", "mean_repetition_units", 1, 2),
    ("Syllables a minute", "syllables_per_minute", 1, 0),
    ("Mean of the three longest, in seconds", "longest_three_ms", 1000, 1),
)


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    decimals: int
    first: float | None
    last: float | None
    change: float | None


@dataclass(frozen=True, slots=True)
class Pair:
    """One task in both sessions, or in only one of them."""

    task: Task
    first: Point | None
    last: Point | None

    @property
    def obstacle(self) -> str:
        """Why no change is given, if none is."""
        if not (self.first and self.last):
            return "The other session has no result like this one."
        if self.first.count_word_repetitions != self.last.count_word_repetitions:
            return "Word repetitions count in one of these and not in the other."
        if self.first.method != self.last.method:
            return "One is a tap count, and the other was counted from a sample."
        return ""

    @property
    def points(self) -> tuple[Point | None, Point | None]:
        return self.first, self.last

    @property
    def places_differ(self) -> bool:
        """Nothing is said of a place that nobody gave."""
        return len({point.places for point in self.points if point and point.places}) > 1

    @property
    def has_draft(self) -> bool:
        return any(p and p.method is Method.SAMPLE and not p.is_signed for p in self.points)

    @property
    def intervals_overlap(self) -> bool | None:
        first, last = (point and point.interval for point in self.points)
        if self.obstacle or not (first and last):
            return None
        return first[0] <= last[1] and last[0] <= first[1]

    @property
    def rows(self) -> list[Row]:
        rows = []
        for label, field, unit, decimals in FIGURES:
            values = (getattr(point, field) if point else None for point in self.points)
            # Rounded first, so that the change is that between the figures as they are shown.
            first, last = (None if v is None else round(v / unit, decimals) for v in values)
            change = None if self.obstacle or first is None or last is None else last - first
            rows.append(Row(label, decimals, first, last, change))
        return rows


@dataclass(frozen=True, slots=True)
class Comparison:
    pairs: list[Pair]
    # The unsigned samples that are, or could be, left out because both sessions have signed ones.
    optional_drafts: int


def compare(
    first: PatientSession, last: PatientSession, *, viewer: User, with_drafts: bool
) -> Comparison:
    """Of the same samples as the discharge report."""
    both = PatientSession.objects.filter(pk__in=[first.pk, last.pk])
    totals = totals_of(Sample.objects.filter(session__in=both), viewer)
    points = points_of(both, for_reporting(totals, with_drafts=with_drafts))
    pairs: list[Pair] = []
    for task in Task:
        before, after = (
            [point for point in points if point.task == task and point.session == session]
            for session in (first, last)
        )
        pairs += _pair(task, before, after)
    return Comparison(pairs, len(totals) - len(for_reporting(totals, with_drafts=False)))


def _pair(task: Task, before: Sequence[Point], after: Sequence[Point]) -> Iterator[Pair]:
    """Like with like where it can be, and the rest side by side with no change given."""
    unmatched = {(point.method, point.count_word_repetitions): point for point in after}
    alone = []
    for point in before:
        if match := unmatched.pop((point.method, point.count_word_repetitions), None):
            yield Pair(task, point, match)
        else:
            alone.append(point)
    for first, last in zip_longest(alone, unmatched.values()):
        yield Pair(task, first, last)

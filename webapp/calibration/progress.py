"""How far each member agrees with the signed results, sample by sample and over time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from uuid import UUID

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from ml.editing.agreement import kappa_of_counts
from webapp.accounts.models import User
from webapp.calibration import sample_set
from webapp.calibration.models import CalibrationSample
from webapp.review.access import ratings_open_to
from webapp.review.models import Blindness, Review

# Not its differences, which are most of a stored agreement.
_FIGURES = (
    "both",
    "only_first",
    "only_second",
    "syllables",
    "first_percent_ss",
    "second_percent_ss",
)
# A member's standing now, which one hard sample should not decide.
RECENT = 5


@dataclass(frozen=True, slots=True)
class Rated:
    """A finished rating."""

    number: int
    day: date
    blindness: Blindness
    # Syllables stuttered for both, for the signer alone and for the rater alone, and all counted.
    counts: tuple[int, int, int, int]
    percent_ss_difference: float | None
    # Empty where the viewer may no longer hear it.
    url: str

    @property
    def kappa(self) -> float | None:
        return kappa_of_counts(*self.counts)

    @property
    def is_blind(self) -> bool:
        return self.blindness == Blindness.BLIND


@dataclass(frozen=True, slots=True)
class MemberProgress:
    member: User
    # In the order that they were finished. Only the blind ones are summed up.
    rated: Sequence[Rated]

    @property
    def blind(self) -> list[Rated]:
        return [each for each in self.rated if each.is_blind]

    @property
    def kappa(self) -> float | None:
        return _pooled_kappa(self.blind)

    @property
    def recent_kappa(self) -> float | None:
        return _pooled_kappa(self.blind[-RECENT:])

    @property
    def percent_ss_difference(self) -> float | None:
        known = [d for each in self.blind if (d := each.percent_ss_difference) is not None]
        return fmean(known) if known else None


@dataclass(frozen=True, slots=True)
class ToRate:
    entry: CalibrationSample
    is_begun: bool


def progress_of(members: Iterable[User], viewer: User) -> list[MemberProgress]:
    members = list(members)
    numbers = dict(sample_set.ever_in_set(viewer.clinic_id).values_list("sample", "number"))
    finished = Review.objects.filter(rater__in=members, sample__in=numbers).exclude(
        finished_at=None
    )
    open_to = set(ratings_open_to(viewer).filter(sample__in=numbers).values_list("pk", flat=True))
    columns = [f"stored_agreement__{name}" for name in _FIGURES]
    rows = finished.order_by("finished_at").values_list(
        "pk", "sample", "rater", "finished_at", "blindness", *columns
    )
    rated: dict[UUID, list[Rated]] = defaultdict(list)
    for pk, sample_id, rater_id, at, blindness, *counts, signed, own in rows:
        rated[rater_id].append(
            Rated(
                numbers[sample_id],
                timezone.localdate(at),
                Blindness(blindness),
                tuple(counts),
                None if signed is None or own is None else own - signed,
                reverse("agreement", args=[sample_id, pk]) if pk in open_to else "",
            )
        )
    return [MemberProgress(member, rated[member.pk]) for member in members]


def to_rate(entries: QuerySet[CalibrationSample], member: User) -> list[ToRate]:
    own = member.second_ratings.filter(sample__in=entries.values("sample"))
    finished_at = dict(own.values_list("sample", "finished_at"))
    return [
        ToRate(entry, entry.sample_id in finished_at)
        for entry in entries
        if not finished_at.get(entry.sample_id)
    ]


def _pooled_kappa(rated: Sequence[Rated]) -> float | None:
    """Of all their syllables taken together, so that a short sample weighs little."""
    if not rated:
        return None
    return kappa_of_counts(*map(sum, zip(*(each.counts for each in rated), strict=True)))

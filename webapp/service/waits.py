"""How long people wait, and how long they waited."""

from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from django.db.models import QuerySet
from django.utils import timezone

from webapp.patients.models import CareStatus, Patient, StatusChange, WaitingPriority

LOOKING_BACK = timedelta(days=365)
TAKEN_ON = (CareStatus.ASSESSMENT, CareStatus.THERAPY, CareStatus.MAINTENANCE)


@dataclass(frozen=True, slots=True)
class Waits:
    days: list[int]

    @property
    def count(self) -> int:
        return len(self.days)

    @property
    def median(self) -> float | None:
        return median(self.days) if self.days else None

    @property
    def longest(self) -> int | None:
        return max(self.days, default=None)


@dataclass(frozen=True, slots=True)
class Band:
    label: str
    waiting: Waits
    taken_on: Waits
    left_otherwise: int


def ended_waits(patients: QuerySet[Patient]) -> QuerySet[StatusChange]:
    return StatusChange.objects.filter(patient__in=patients, waited_since__isnull=False)


def by_priority(patients: QuerySet[Patient]) -> list[Band]:
    """The last is of all of them."""
    today = timezone.localdate()
    queue = patients.filter(status=CareStatus.WAITING, waiting_since__isnull=False).order_by()
    waiting = [
        (priority, (today - since).days)
        for priority, since in queue.values_list("priority", "waiting_since")
        if since
    ]
    recent = ended_waits(patients).filter(date__gt=today - LOOKING_BACK).order_by()
    ended = [
        (priority, (until - since).days, status in TAKEN_ON)
        for priority, since, until, status in recent.values_list(
            "priority", "waited_since", "date", "status"
        )
        if since
    ]

    def band(label: str, *priorities: int) -> Band:
        over = [(days, was_taken_on) for each, days, was_taken_on in ended if each in priorities]
        return Band(
            label,
            Waits([days for each, days in waiting if each in priorities]),
            Waits([days for days, was_taken_on in over if was_taken_on]),
            sum(not was_taken_on for _, was_taken_on in over),
        )

    return [*(band(each.label, each) for each in WaitingPriority), band("All", *WaitingPriority)]

"""How many patients each clinician and programme has, by status."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from webapp.accounts.models import Clinic
from webapp.patients import care
from webapp.patients.models import CareStatus, Patient

# As the list of patients names each in its filter.
NONE = "none"
COLUMNS = {
    **{each.value: each.label for each in CareStatus if each != CareStatus.DISCHARGED},
    NONE: "Not set",
}


@dataclass(slots=True)
class Caseload:
    name: str
    # Picks them out in the list of patients.
    query: str
    by_status: Counter[str] = field(default_factory=Counter)
    overdue: int = 0
    first_waiting: date | None = None

    @property
    def counts(self) -> list[tuple[str, int]]:
        return [(status, self.by_status[status]) for status in COLUMNS]

    @property
    def total(self) -> int:
        return sum(count for _, count in self.counts)

    @property
    def longest_wait(self) -> int | None:
        return (timezone.localdate() - self.first_waiting).days if self.first_waiting else None

    def add(self, group: Any) -> None:
        self.by_status[group["status"] or NONE] += group["count"]
        self.overdue += group["overdue"]
        self.first_waiting = min(filter(None, (self.first_waiting, group["since"])), default=None)


@dataclass(frozen=True, slots=True)
class Caseloads:
    by_clinician: list[Caseload]
    by_programme: list[Caseload]
    whole: Caseload


def of(patients: QuerySet[Patient], clinic: Clinic) -> Caseloads:
    """Someone with no patients has a row too, since that is who has room."""
    clinicians: dict[Any, Caseload] = {
        each.pk: Caseload(each.name, f"clinician={each.pk}") for each in clinic.clinicians
    }
    programmes: dict[Any, Caseload] = {
        each.pk: Caseload(each.name, f"clinician=all&programme={each.pk}")
        for each in clinic.programmes.all()
    }
    nobodys = Caseload("No clinician", f"clinician={NONE}")
    on_none = Caseload("No programme", f"clinician=all&programme={NONE}")
    whole = Caseload("All", "clinician=all")
    current = patients.filter(~Q(status=CareStatus.DISCHARGED) | care.overdue()).order_by()
    for group in current.values("clinician", "programme", "status").annotate(
        count=Count("pk"), overdue=Count("pk", filter=care.overdue()), since=Min("waiting_since")
    ):
        clinicians.get(group["clinician"], nobodys).add(group)
        programmes.get(group["programme"], on_none).add(group)
        whole.add(group)
    return Caseloads(
        [*clinicians.values(), *[nobodys] * bool(nobodys.by_status)],
        [*programmes.values(), *[on_none] * bool(programmes and on_none.by_status)],
        whole,
    )

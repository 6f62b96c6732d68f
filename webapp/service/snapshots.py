"""A large service's outcomes take seconds to work out, so a worker does it ahead of the page."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from webapp.accounts.models import Clinic, User
from webapp.core import locks
from webapp.patients.models import Patient
from webapp.review.status import hidden_from
from webapp.service import outcomes, summaries
from webapp.service.forms import COHORTS, GROUPINGS, OutcomeFilter, cohort
from webapp.service.models import OutcomeSnapshot
from webapp.service.summaries import MeasureTable

# Up to this many patients, the page works their outcomes out itself.
FEW_PATIENTS = 100
# So that a second worker leaves the first one's alone.
FRESH_FOR = timedelta(minutes=30)
# Past this, no worker is renewing them.
SHOWN_FOR = timedelta(hours=2)

_TABLES = TypeAdapter(list[MeasureTable])


@dataclass(frozen=True, slots=True)
class Shown:
    tables: list[MeasureTable]
    patient_count: int
    # None if they were worked out just now.
    taken_at: datetime | None = None


def worked_out(patients: QuerySet[Patient], chosen: OutcomeFilter, viewer: User) -> Shown:
    found = chosen.applied_to(patients)
    tables = summaries.tables(outcomes.of(found, viewer), found, chosen.grouping)
    return Shown(tables, found.count())


def latest(chosen: OutcomeFilter, lead: User) -> Shown | None:
    """None for one who is rating a sample blind, since its figure may be in them."""
    if not chosen.is_valid():
        return None
    choice = {"who": chosen.cleaned_data["who"], "grouping": chosen.grouping}
    found = _within(SHOWN_FOR, lead.clinic).filter(**choice).first()
    if found is None or hidden_from(lead).exists():
        return None
    try:
        return Shown(
            _TABLES.validate_python(found.stored_tables), found.patient_count, found.taken_at
        )
    except ValidationError:
        # An earlier version took it.
        return None


def renew(clinic: Clinic) -> None:
    if _within(FRESH_FOR, clinic).exists():
        return
    now, everyone = timezone.now(), clinic.patients.filter(is_provisional=False, is_demo=False)
    with clinic.conventions():
        cohorts = {who: everyone.filter(cohort(who)) for who in COHORTS}
    large = {who: size for who in cohorts if (size := cohorts[who].count()) > FEW_PATIENTS}
    found = outcomes.for_no_viewer(everyone, clinic) if large else []
    snapshots = [
        OutcomeSnapshot(
            clinic=clinic,
            who=who,
            grouping=grouping,
            taken_at=now,
            patient_count=size,
            stored_tables=_TABLES.dump_python(
                summaries.tables(found, cohorts[who], grouping), mode="json"
            ),
        )
        for who, size in large.items()
        for grouping in GROUPINGS
    ]
    with transaction.atomic():
        locks.hold(f"outcomes {clinic.pk}")
        OutcomeSnapshot.objects.filter(clinic=clinic).delete()
        OutcomeSnapshot.objects.bulk_create(snapshots)


def _within(age: timedelta, clinic: Clinic) -> QuerySet[OutcomeSnapshot]:
    return OutcomeSnapshot.objects.filter(clinic=clinic, taken_at__gt=timezone.now() - age)

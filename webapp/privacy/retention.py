"""What a clinic's retention rules remove.

A person's time runs from the newest row that is about them. A model keeps its person from removal
by `KEPT_WHILE`, a function that gives the `Q` of rows such as a referral that is still open.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from webapp.audit import trail
from webapp.audit.models import AuditEntry
from webapp.audit.rules import Action
from webapp.core import people
from webapp.core.people import Person
from webapp.patients.models import Patient
from webapp.privacy import erasure
from webapp.privacy.models import Retention
from webapp.privacy.persons import noun_of, other_person_models
from webapp.recordings.models import Sample

DAYS_A_MONTH = 365.25 / 12


@dataclass(frozen=True, slots=True)
class Due:
    patients: list[Patient]
    referrals: list[Patient]
    candidates: list[Person]
    recordings: QuerySet[Sample]
    entries: QuerySet[AuditEntry]

    def counts(self) -> dict[str, int]:
        """By the singular noun, and only those that there are."""
        counts = {
            "patient": len(self.patients),
            "referral": len(self.referrals),
            "candidate": len(self.candidates),
            "recording": self.recordings.count(),
            "audit trail line": self.entries.count(),
        }
        return {noun: count for noun, count in counts.items() if count}


def apply() -> None:
    for rules in Retention.objects.all():
        found, clinic = due(rules), trail.Subject(rules.clinic_id)
        for person in (*found.patients, *found.referrals, *found.candidates):
            erasure.erase(person)
            what = f"a {noun_of(person)}, by a retention rule"
            trail.write_for_server(Action.ERASED, what, clinic)
        for sample in found.recordings:
            erasure.remove_recordings([sample])
            subject = trail.subject_of(sample) or clinic
            trail.write_for_server(Action.ERASED, "a recording, by a retention rule", subject)
        found.entries.delete()


def due(rules: Retention) -> Due:
    clinic = rules.clinic_id
    patients = Patient.everything.filter(clinic=clinic)
    recordings, entries = Sample.everything.none(), AuditEntry.objects.none()
    if rules.recordings_months:
        samples = Sample.everything.filter(session__patient__clinic=clinic)
        old = samples.filter(created_at__lt=_ago(rules.recordings_months))
        recordings = erasure.with_recordings(old).only("pk")
    if rules.trail_years:
        entries = AuditEntry.objects.filter(clinic=clinic, at__lt=_ago(12 * rules.trail_years))
    untouched = _untouched(patients.filter(is_provisional=False), 12 * (rules.patients_years or 0))
    youngest = 12 * (rules.patients_until_age or 0)
    return Due(
        # Someone of unknown age may be a child.
        [patient for patient in untouched if (patient.age_months or 0) >= youngest],
        _untouched(patients.filter(is_provisional=True), rules.referrals_months),
        [
            person
            for model in other_person_models()
            for person in _untouched(
                model._base_manager.filter(clinic=clinic), rules.candidates_months
            )
        ],
        recordings,
        entries,
    )


def _untouched(among: QuerySet[Any], months: int | None) -> list[Any]:
    if not months:
        return []
    kept: set[Any] = set()
    person_model: Any = among.model
    for model, routes in people.routes(person_model).items():
        if keeping := _keeping(model, since=_ago(months)):
            rows = model._base_manager.filter(keeping).order_by().distinct()
            for route in routes:
                kept.update(rows.values_list(people.lookup(route, "pk"), flat=True))
    return [person for person in among.iterator() if person.pk not in kept]


def _keeping(model: Any, since: datetime) -> Q:
    stamps = [f.name for f in model._meta.fields if getattr(f, "auto_now_add", False)]
    recent = Q(*((f"{stamp}__gte", since) for stamp in stamps), _connector=Q.OR)
    return recent | getattr(model, "KEPT_WHILE", Q)()


def _ago(months: int) -> datetime:
    """Rounded up, and a day more, so that nothing goes before its date on the calendar."""
    return timezone.now() - timedelta(days=math.ceil(months * DAYS_A_MONTH) + 1)

from datetime import timedelta

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from webapp.core.terms import worded_lazy
from webapp.patients.models import CareStatus, Patient, StatusChange

IN_TREATMENT = Q(status__in=[CareStatus.THERAPY, CareStatus.MAINTENANCE])
COHORTS = {
    "": "In therapy or maintenance, or discharged in the last 3 months",
    "discharged": "Discharged in the last 12 months",
    "all": "Everyone, whatever their status",
}
GROUPINGS = ("programme", "clinician")


class OutcomeFilter(forms.Form):
    who = forms.ChoiceField(
        label=worded_lazy("Patients"), required=False, choices=list(COHORTS.items())
    )
    by = forms.ChoiceField(required=False, choices=[("", "Programme"), ("clinician", "Clinician")])

    @property
    def grouping(self) -> str:
        return self.cleaned_data.get("by") or "programme"

    def applied_to(self, patients: QuerySet[Patient]) -> QuerySet[Patient]:
        if not self.is_valid():
            return patients.none()
        return patients.filter(cohort(self.cleaned_data["who"]))


def cohort(who: str) -> Q:
    chosen = {"": IN_TREATMENT | _discharged_within(92), "discharged": _discharged_within(365)}
    return chosen.get(who, Q())


def _discharged_within(days: int) -> Q:
    since = timezone.localdate() - timedelta(days=days)
    lines = StatusChange.objects.filter(status=CareStatus.DISCHARGED, date__gt=since)
    return Q(status=CareStatus.DISCHARGED, pk__in=lines.values("patient"))

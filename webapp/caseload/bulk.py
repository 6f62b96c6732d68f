"""Giving several patients one clinician, status, programme or date."""

from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet

from ml.terms import worded
from webapp.accounts.models import User
from webapp.core.forms import DateField
from webapp.core.paging import ROWS_PER_PAGE
from webapp.patients import care
from webapp.patients.care_forms import check_may_set, validate_due
from webapp.patients.models import CareStatus, Patient, Programme

SAME = "No change"


def tick_of(patient: Patient) -> str:
    """A box's value. It holds what the row showed, so that nothing unseen is overwritten."""
    shown = patient.pk, patient.status, patient.clinician_id, patient.programme_id, patient.due_on
    return " ".join(map(str, shown))


def ticked(among: QuerySet[Patient], ticks: list[str]) -> list[Patient]:
    """They are locked until the transaction ends."""
    try:
        ids = {UUID(tick.partition(" ")[0]) for tick in ticks}
    except ValueError:
        ids = set()
    if not 0 < len(ids) <= ROWS_PER_PAGE:
        raise forms.ValidationError(worded("Tick the patients to change."))
    rows = among.filter(pk__in=ids, is_demo=False).order_by("pk")
    found = list(rows.select_for_update(no_key=True))
    if set(map(tick_of, found)) != set(ticks):
        raise forms.ValidationError("One of them was changed meanwhile. Check, and tick again.")
    return found


class BulkForm(forms.Form):
    clinician = forms.ModelChoiceField(
        User.objects.none(), label="Give them to", required=False, empty_label=SAME
    )
    status = forms.ChoiceField(
        label="Move them to", required=False, choices=[("", SAME), *CareStatus.choices]
    )
    programme = forms.ModelChoiceField(
        Programme.objects.none(), label="Put them on", required=False, empty_label=SAME
    )
    due_on = DateField(label="Next due", required=False, validators=[validate_due])

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        self.fields["clinician"].queryset = user.clinic.clinicians  # type: ignore[attr-defined]
        self.fields["programme"].queryset = user.clinic.programmes.all()  # type: ignore[attr-defined]
        if not user.clinic.programmes.exists():
            del self.fields["programme"]

    def clean(self) -> None:
        check_may_set(self.cleaned_data.get("status", ""), self.user)
        if not self.errors and not any(self.cleaned_data.values()):
            raise forms.ValidationError("Choose what to change.")

    def apply_to(self, patients: list[Patient]) -> list[Patient]:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        status = chosen.pop("status", None)
        Patient.objects.filter(pk__in=[each.pk for each in patients]).update(**chosen)
        for patient in patients if status else ():
            care.set_status(patient, status, by=self.user)
        return patients

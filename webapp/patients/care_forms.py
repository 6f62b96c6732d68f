"""A patient's status, clinician and contacts."""

from datetime import date
from typing import Any

from django import forms
from django.utils import timezone

from webapp.accounts.models import User
from webapp.core.formatting import day
from webapp.core.forms import DateField, validate_past
from webapp.core.submissions.edits import EditForm
from webapp.patients import care
from webapp.patients.models import CareStatus, Contact, Patient, Programme, WaitingPriority

# Further off than this, it is a slip in the year.
FURTHEST_DUE_YEARS = 5


def validate_due(due: date) -> None:
    if abs(due.year - timezone.localdate().year) > FURTHEST_DUE_YEARS:
        raise forms.ValidationError("Check the year, and give all four digits.")


def check_may_set(status: str, user: User) -> None:
    if status == CareStatus.DISCHARGED and user.is_student:
        raise forms.ValidationError("A student cannot discharge anyone. Ask your supervisor.")


class NewCareForm(forms.Form):
    """What is settled as a patient is added."""

    status = forms.ChoiceField(choices=CareStatus, required=False)
    priority = forms.TypedChoiceField(
        choices=WaitingPriority.choices[::-1], coerce=int, required=False, empty_value=None
    )
    clinician = forms.ModelChoiceField(
        User.objects.none(), required=False, empty_label="Nobody yet"
    )
    due_on = DateField(
        label="Next due",
        required=False,
        validators=[validate_due],
        help_text="After this day they are listed as overdue.",
    )
    programme = forms.ModelChoiceField(Programme.objects.none(), required=False, empty_label="None")

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        self.fields["clinician"].queryset = user.clinic.clinicians  # type: ignore[attr-defined]
        self.fields["programme"].queryset = user.clinic.programmes.all()  # type: ignore[attr-defined]
        if not (self.data.get("programme") or user.clinic.programmes.exists()):
            del self.fields["programme"]

    def clean_status(self) -> str:
        status = self.cleaned_data["status"]
        if status != self.initial.get("status"):
            check_may_set(status, self.user)
        return status

    def apply_to(self, patient: Patient) -> None:
        data = self.cleaned_data
        names = [
            name for name in ("clinician", "programme", "due_on", "priority") if name in self.fields
        ]
        chosen = {name: data[name] for name in names}
        if chosen["priority"] is None:
            del chosen["priority"]
        Patient.objects.filter(pk=patient.pk).update(**chosen)
        status = data["status"] or patient.status
        care.set_status(patient, status, by=self.user, on=data.get("since"))


class CareForm(EditForm, NewCareForm):
    since = DateField(label="Status since", required=False, validators=[validate_past])

    field_order = ["status", "priority", "since", "due_on", "clinician", "programme"]

    def __init__(self, *args: Any, patient: Patient, user: User, **kwargs: Any) -> None:
        super().__init__(*args, user=user, **kwargs)
        self.patient = patient
        self.initial = {
            "status": patient.status,
            "priority": patient.priority,
            "due_on": patient.due_on,
            "clinician": patient.clinician_id,
            "programme": patient.programme_id,
        }
        if not patient.status:
            self.fields["status"].choices = [("", "Not set"), *CareStatus.choices]  # type: ignore[attr-defined]
        current = patient.status_changes.filter(status=patient.status).first()
        unchanged = f"an unchanged one keeps {day(current.date)}" if current else ""
        self.fields["since"].help_text = (
            ", and ".join(filter(None, ["If this is empty, a new status starts today", unchanged]))
            + "."
        )
        # A box for each, so that two people's changes to the sharing both stand.
        self._colleagues = {f"shares_{each.pk}": each for each in user.clinic.clinicians}
        shared = set(patient.shared_with.all())
        for name, each in self._colleagues.items():
            box = forms.BooleanField(label=each.name, required=False, show_hidden_initial=True)
            box.widget.attrs |= {"autocomplete": "off", "data-edit": True}
            self.fields[name], self.initial[name] = box, each in shared

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self._colleagues]

    @property
    def share_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._colleagues]

    def clean_since(self) -> date | None:
        since, status = self.cleaned_data["since"], self.cleaned_data.get("status")
        if since and not status:
            raise forms.ValidationError("Choose the status that began on this day.")
        earliest = since and care.earliest_start(self.patient, status or "")
        if earliest and since < earliest:
            raise forms.ValidationError(f"The status before this one began on {day(earliest)}.")
        return since

    def save(self) -> None:
        self.apply_to(self.patient)
        ticked = [each for name, each in self._colleagues.items() if self.cleaned_data[name]]
        self.patient.shared_with.set(ticked)


class ContactForm(EditForm, forms.ModelForm):
    relation = forms.CharField(
        max_length=60, required=False, help_text="Such as mother, teacher or self."
    )
    phone = forms.CharField(max_length=40, required=False, widget=forms.TelInput)

    class Meta:
        model = Contact
        fields = ["name", "relation", "phone", "email"]
        error_messages = {"name": {"required": "Enter the contact’s name."}}

import re
from datetime import date
from typing import Any

from django import forms
from django.db.models import Q

from ml.terms import worded
from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.core.formatting import day
from webapp.core.forms import DateField, validate_past
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.patients import care, consent, services
from webapp.patients.models import Patient, PatientSession, Use

CONSENT_FIELDS = {
    "consents_to_research": Use.RESEARCH,
    "consents_to_training": Use.TRAINING,
    "consents_to_teaching": Use.TEACHING,
}


class LanguagesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        names = re.split(r"[,;/&+]|\band\b", super().clean(value), flags=re.IGNORECASE)
        return list(dict.fromkeys(name.strip().title() for name in names if name.strip()))


class PatientForm(EditForm, forms.ModelForm):
    name = forms.CharField(
        label="Full name",
        max_length=200,
        error_messages={"required": worded_lazy("Enter the patient's name.")},
        widget=forms.TextInput(attrs={"autocomplete": "off"}),
    )
    birth_date = DateField(
        label="Date of birth",
        required=False,
        validators=[validate_past],
        help_text="Without it, results show counts but no severity range.",
    )
    languages = LanguagesField(
        required=False,
        max_length=200,
        help_text=worded_lazy(
            "All that the patient speaks, with commas between: English, Spanish. "
            "The severity range depends on this too."
        ),
    )
    consents_to_research = forms.BooleanField(
        label="Agrees to research use",
        required=False,
        help_text="Their measures go into the clinic's de-identified export.",
    )
    consents_to_training = forms.BooleanField(
        label="Agrees to training use",
        required=False,
        help_text="Their signed recordings, with the words, can train the clinic's own models, "
        "and go into its export for training.",
    )
    consents_to_teaching = forms.BooleanField(
        label="Agrees to practice by the team",
        required=False,
        help_text="Any clinician here can hear and rate their signed recordings, to calibrate.",
    )

    class Meta:
        model = Patient
        fields = ["name", "birth_date", "languages", "record_number"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        agreed = consent.agreed_uses(self.instance)
        self.initial.update({name: use in agreed for name, use in CONSENT_FIELDS.items()})

    @property
    def consents(self) -> dict[Use, bool]:
        return {use: self.cleaned_data[name] for name, use in CONSENT_FIELDS.items()}

    def clean_birth_date(self) -> date | None:
        born = self.cleaned_data["birth_date"]
        if born and PatientSession.objects.filter(patient=self.instance.pk, date__lt=born).exists():
            raise forms.ValidationError(worded("This patient has a session before this date."))
        return born


class DatedForm(forms.ModelForm):
    """For a record of one day in the life of its `patient`."""

    date = DateField(validators=[validate_past])

    def clean_date(self) -> Any:
        day, born = self.cleaned_data["date"], self.instance.patient.birth_date
        if born and day < born:
            raise forms.ValidationError(worded("This is before the patient's date of birth."))
        return day


def notes_field() -> forms.CharField:
    return forms.CharField(
        required=False, max_length=10_000, widget=forms.Textarea(attrs={"rows": 4})
    )


class SessionForm(EditForm, DatedForm):
    date = DateField(validators=[validate_past], help_text="The day the speech was recorded.")
    clinician = forms.ModelChoiceField(User.objects.none(), empty_label="Choose a clinician")
    notes = notes_field()

    class Meta:
        model = PatientSession
        fields = ["date", "clinician", "notes"]

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        may_lead = Q(is_active=True, role__in=CLINICAL_ROLES) | Q(pk=self.instance.clinician_id)
        self.fields["clinician"].queryset = user.clinic.members.filter(may_lead)  # type: ignore[attr-defined]
        if not user.is_clinical:
            # Notes often quote results.
            del self.fields["notes"]

    def save(self, commit: bool = True) -> PatientSession:
        session = self.instance
        services.save_session(session)
        if "clinician" in self.changed_data:
            care.share_if_hidden(session.patient, session.clinician)
        return session


class SearchForm(forms.Form):
    q = forms.CharField(label="Name or record number", required=False, max_length=200)


def session_label(session: PatientSession) -> str:
    return f"{day(session.date)}, with {session.clinician_name}"

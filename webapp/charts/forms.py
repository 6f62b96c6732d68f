from typing import Any

from django import forms

from webapp.patients.forms import session_label
from webapp.patients.models import Patient


class SessionChoice(forms.ModelChoiceField):
    def label_from_instance(self, session: Any) -> str:
        return session_label(session)


class CompareForm(forms.Form):
    first = SessionChoice(None, label="One session", empty_label=None)
    last = SessionChoice(None, label="Another", empty_label=None)

    def __init__(self, *args: Any, patient: Patient, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.queryset = patient.sessions.select_related("clinician")  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        if not self.errors and self.cleaned_data["first"] == self.cleaned_data["last"]:
            raise forms.ValidationError("Choose two different sessions.")
        return self.cleaned_data

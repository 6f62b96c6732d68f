from typing import Any

from django import forms

from webapp.patients.forms import session_label
from webapp.patients.models import Patient


class CompareForm(forms.Form):
    def __init__(self, *args: Any, patient: Patient, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Read once, where each field would read a long history twice.
        sessions = {str(each.pk): each for each in patient.sessions.prefetch_related("clinician")}
        choices = [(pk, session_label(each)) for pk, each in sessions.items()]
        for name, label in (("first", "One session"), ("last", "Another")):
            self.fields[name] = forms.TypedChoiceField(
                label=label,
                choices=choices,
                coerce=sessions.get,
                error_messages=forms.ModelChoiceField.default_error_messages,
            )

    def clean(self) -> dict[str, Any]:
        if not self.errors and self.cleaned_data["first"] == self.cleaned_data["last"]:
            raise forms.ValidationError("Choose two different sessions.")
        return self.cleaned_data

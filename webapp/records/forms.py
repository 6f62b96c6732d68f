from datetime import date
from typing import Any

from django import forms

from ml.terms import worded
from webapp.core.formatting import day
from webapp.history.models import TapCount
from webapp.patients.forms import session_label
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample
from webapp.records.corrections import can_take_its_session, merged


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=500,
        help_text="It is kept in the record, with your name.",
        error_messages={"required": "Give the reason."},
        widget=forms.Textarea(attrs={"rows": 2}),
    )


class MoveForm(ReasonForm):
    NEW = "new"

    session = forms.ChoiceField(label="Session to move it to")
    with_session = forms.BooleanField(
        label="Move the whole session, with its notes",
        required=False,
        help_text="It holds nothing else. Any signed assessment must be signed again. "
        "The clinician’s rating at that session goes too.",
    )
    field_order = ["with_session", "session", "reason"]

    def __init__(
        self, *args: Any, thing: Sample | TapCount, patient: Patient, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        old = thing.session
        self._is_alone = patient != old.patient and can_take_its_session(thing)
        if not (self._is_alone or "with_session" in self.data):
            del self.fields["with_session"]
        others = patient.sessions.exclude(pk=old.pk).select_related("clinician")
        self._sessions = {str(session.pk): session for session in others}
        choices = [(key, session_label(session)) for key, session in self._sessions.items()]
        if patient != old.patient:
            choices.insert(0, (self.NEW, f"A new session on {day(old.date)}"))
        same_day = (key for key, session in self._sessions.items() if session.date == old.date)
        self.fields["session"].choices = choices  # type: ignore[attr-defined]
        self.initial["session"] = next(same_day, self.NEW)
        self._sessions[self.NEW] = PatientSession(
            patient=patient, date=old.date, clinician=old.clinician
        )

    def clean_with_session(self) -> bool:
        if self.cleaned_data["with_session"] and not self._is_alone:
            raise forms.ValidationError("The session now holds more. Untick this to move just one.")
        return self.cleaned_data["with_session"]

    def clean_session(self) -> PatientSession:
        is_whole = self.cleaned_data.get("with_session")
        session = self._sessions[self.NEW if is_whole else self.cleaned_data["session"]]
        born = session.patient.birth_date
        if born and session.date < born:
            raise forms.ValidationError(worded("This is before that patient's date of birth."))
        return session


class MergeForm(forms.Form):
    same_person = forms.BooleanField(
        label="These two records are the same person",
        help_text="A merge cannot be undone, except by moving each sample back.",
        error_messages={"required": "Tick this to merge the records."},
    )

    def __init__(self, *args: Any, kept: Patient, duplicate: Patient, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.result = merged(kept, duplicate)
        self._sessions = PatientSession.objects.filter(patient__in=[kept, duplicate])

    def clean(self) -> dict[str, Any]:
        born: date | None = self.result.birth_date
        if born and self._sessions.filter(date__lt=born).exists():
            raise forms.ValidationError(
                f"One of these records has a session before {day(born)}, the date of birth "
                "that would be kept. Correct the date first."
            )
        return self.cleaned_data

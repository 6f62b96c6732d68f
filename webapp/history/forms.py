from datetime import date
from typing import Any

from django import forms

from webapp.core.formatting import day
from webapp.core.forms import explained
from webapp.history.filing import merged
from webapp.history.models import ChartNote, Rater, Scale, SeverityRating, TapCount
from webapp.patients.forms import DatedForm
from webapp.patients.models import Patient, PatientSession

# A day of counting at the fastest rate of speech stays below both.
MAX_TAPS = 1_000_000
MAX_TAP_MS = 24 * 60 * 60 * 1000


class TapCountForm(forms.ModelForm):
    count_id = forms.UUIDField()
    syllables = forms.IntegerField(
        min_value=1,
        max_value=MAX_TAPS,
        error_messages={"min_value": "Count at least one syllable before saving."},
    )
    duration_ms = forms.IntegerField(min_value=0)

    class Meta:
        model = TapCount
        fields = [
            "task",
            "syllables",
            "stuttered_syllables",
            "duration_ms",
            "count_word_repetitions",
        ]

    def clean_duration_ms(self) -> int:
        """A timer that was left running is no reason to lose the count."""
        return min(self.cleaned_data["duration_ms"], MAX_TAP_MS)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors and data["stuttered_syllables"] > data["syllables"]:
            raise forms.ValidationError("More syllables were stuttered than were said.")
        return data


class RatingForm(DatedForm):
    rater = forms.ChoiceField(label="Whose rating", choices=Rater, widget=forms.RadioSelect)
    scale = forms.ChoiceField(
        choices=[
            (scale, explained(scale.label, f"{scale.steps[0]} is no stuttering")) for scale in Scale
        ],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose the scale that the rating was given on."},
    )
    value = forms.IntegerField(
        label="Rating", help_text="The top of the scale is extremely severe stuttering."
    )

    class Meta:
        model = SeverityRating
        fields = ["date", "rater", "scale", "value", "comment"]
        labels = {"comment": "Comment (optional)"}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "scale" in data and "value" in data:
            scale = Scale(data["scale"])
            if data["value"] not in scale.steps:
                self.add_error("value", f"On this scale, give a number from {scale.label}.")
        return data


class NoteForm(DatedForm):
    class Meta:
        model = ChartNote
        fields = ["date", "text"]
        labels = {"text": "What happened"}
        help_texts = {"text": "Such as “Therapy began”. It also appears on a report’s chart."}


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
    field_order = ["session", "reason"]

    def __init__(self, *args: Any, old: PatientSession, patient: Patient, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = patient.sessions.exclude(pk=old.pk).select_related("clinician")
        self._sessions = {str(session.pk): session for session in others}
        choices = [(key, _label_of(session)) for key, session in self._sessions.items()]
        if patient != old.patient:
            choices.insert(0, (self.NEW, f"A new session on {day(old.date)}"))
        same_day = (key for key, session in self._sessions.items() if session.date == old.date)
        self.fields["session"].choices = choices  # type: ignore[attr-defined]
        self.initial["session"] = next(same_day, self.NEW)
        self._sessions[self.NEW] = PatientSession(
            patient=patient, date=old.date, clinician=old.clinician
        )

    def clean_session(self) -> PatientSession:
        session = self._sessions[self.cleaned_data["session"]]
        born = session.patient.birth_date
        if born and session.date < born:
            raise forms.ValidationError("This is before that patient's date of birth.")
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


class SessionChoice(forms.ModelChoiceField):
    def label_from_instance(self, session: Any) -> str:
        return _label_of(session)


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


def _label_of(session: PatientSession) -> str:
    return f"{day(session.date)}, with {session.clinician_name}"

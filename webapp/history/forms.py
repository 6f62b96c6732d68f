from typing import Any

from django import forms

from webapp.core.forms import explained
from webapp.history.models import ChartNote, DailyRating, Rater, Scale, TapCount
from webapp.patients.forms import DatedForm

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


class SeverityRatingForm(DatedForm):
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
        model = DailyRating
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

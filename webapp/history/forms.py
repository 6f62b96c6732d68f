from typing import Any

from django import forms

from ml.terms import worded
from webapp.history.models import TapCount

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
            raise forms.ValidationError(worded("More syllables were stuttered than were said."))
        return data

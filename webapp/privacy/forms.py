from typing import Any

from django import forms

from webapp.core.forms import explained
from webapp.core.people import Person
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.patients.models import Patient, Use, searchable
from webapp.privacy.models import Retention
from webapp.privacy.persons import other_person_models

USES = {
    Use.TRAINING: explained(
        "Training use",
        "Their recordings leave the export for training, and any of the clinic’s own models that "
        "learnt from them are erased.",
    ),
    Use.RESEARCH: explained("Research use", "Their measures leave the export for research."),
    Use.TEACHING: explained(
        "Practice by the team", "Their recordings leave the set that the team calibrates on."
    ),
    Use.RECORDING: explained(
        "Being recorded", "Their links stop working, and no more recordings are taken."
    ),
}
# A longer rule is a slip, such as days typed for months.
MOST_YEARS = 100


class WithdrawalForm(forms.Form):
    uses = forms.MultipleChoiceField(
        label="What do they no longer agree to?",
        choices=list(USES.items()),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one."},
    )

    def __init__(self, *args: Any, person: Person, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not isinstance(person, Patient):
            # Only patients are in the clinic's exports.
            self.fields["uses"].choices = [(Use.RECORDING, USES[Use.RECORDING])]  # type: ignore[attr-defined]


class NameForm(forms.Form):
    """Typing the name shows that it is the right person who is being erased."""

    name = forms.CharField(
        label="Type their name to confirm", widget=forms.TextInput(attrs={"autocomplete": "off"})
    )

    def __init__(self, *args: Any, person: Person, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.person = person

    def clean_name(self) -> str:
        typed = self.cleaned_data["name"]
        if searchable(typed).split() != searchable(self.person.name).split():
            raise forms.ValidationError("That is not the name on this record.")
        return typed


def _period(label: str, most: int, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, min_value=1, max_value=most, help_text=help_text
    )


class RetentionForm(EditForm, forms.ModelForm):
    recordings_months = _period(
        worded_lazy("Remove patients’ recordings after this many months"),
        12 * MOST_YEARS,
        "From the day each was added, signed or not. Words, counts and signatures stay, "
        "but can no longer be checked against the sound.",
    )
    referrals_months = _period(
        "Erase referrals that were not accepted after this many months",
        12 * MOST_YEARS,
        "From the last thing added to each. One that is open or awaits a recall stays.",
    )
    candidates_months = _period(
        "Erase candidates after this many months", 12 * MOST_YEARS, "From their last test."
    )
    patients_years = _period(
        worded_lazy("Erase patients after this many years"),
        MOST_YEARS,
        "The whole record, from the last thing added to it. Anyone waiting or still due stays.",
    )
    patients_until_age = _period(
        worded_lazy("But never erase a patient under this age"),
        MOST_YEARS,
        worded_lazy("While this is set, a patient with no date of birth is kept too."),
    )
    trail_years = _period(
        "Clear the audit trail’s lines after this many years", MOST_YEARS, "Each by its own date."
    )

    class Meta:
        model = Retention
        fields = [
            "recordings_months",
            "referrals_months",
            "candidates_months",
            "patients_years",
            "patients_until_age",
            "trail_years",
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        clinic = self.instance.clinic_id
        has_any = any(each.objects.filter(clinic=clinic).exists() for each in other_person_models())
        if not (has_any or self.instance.candidates_months):
            del self.fields["candidates_months"]

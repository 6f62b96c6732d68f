from typing import Any

from django import forms

from ml.report import logo
from ml.types import InputError
from webapp.assessment.models import Assessment
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.review.models import Level

MAX_SECTION = 20_000
MAX_ADDRESS = 400
MAX_ADDRESS_LINES = 8
MAX_LOGO_MB = 10
# No sum of that test's scores has three digits.
MAX_SCORE = 99


def _section(label: str, help_text: str = "", rows: int = 3) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows})
    return forms.CharField(
        label=label, help_text=help_text, widget=widget, max_length=MAX_SECTION, required=False
    )


def _fits_a_letter(address: str) -> None:
    if len(address.splitlines()) > MAX_ADDRESS_LINES:
        raise forms.ValidationError(f"Use at most {MAX_ADDRESS_LINES} lines.")


def _address(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        widget=forms.Textarea(attrs={"rows": 3}),
        max_length=MAX_ADDRESS,
        validators=[_fits_a_letter],
        required=False,
    )


class FindingsForm(EditForm, forms.ModelForm):
    level = forms.ChoiceField(
        label=worded_lazy("Level of stuttering"),
        help_text="Counts cannot tell borderline from beginning: tension and behaviours do.",
        choices=[("", "No level"), *Level.choices],
        widget=forms.RadioSelect,
        required=False,
    )
    narrative = _section("Narrative", "What you found. Every reader’s report has it.", rows=6)

    class Meta:
        model = Assessment
        fields = ["level", "narrative"]


class AssessmentForm(FindingsForm):
    came_for = _section("Reason for coming", "What they hope for. The report opens with this.", 2)
    history = _section("History", "A school’s copy leaves this out.", rows=5)
    own_view = _section("Their own view", "How speaking feels to them, in their words if you can.")
    impact = _section("Impact", "At home, at school or work, and with friends.")
    goals = _section("Goals", worded_lazy("Those on the patient’s page are added for you."), rows=2)
    recommendations = _section("Recommendations", rows=5)
    to_family = _address("The family’s copy")
    to_school = _address("The school’s copy")
    to_colleague = _address("A colleague’s copy")

    class Meta:
        model = Assessment
        fields = [
            "came_for", "history", "own_view", "level", "narrative", "impact", "goals",
            "recommendations", "to_family", "to_school", "to_colleague",
        ]  # fmt: skip

    @property
    def addressees(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("to_")]

    @property
    def sections(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("to_")]


class WorksheetForm(EditForm, forms.ModelForm):
    concomitants = _section(
        "Physical concomitants seen", worded_lazy("Sounds or movements that go with stutters.")
    )

    class Meta:
        model = Assessment
        fields = Assessment.WORKSHEET
        help_texts = {
            "naturalness": "Your rating, on the manual’s scale.",
            "total_meaning": "The percentile or description that the manual gives for it.",
        }

    def clean(self) -> None:
        for name, value in list(self.cleaned_data.items()):
            if isinstance(value, int) and value > MAX_SCORE:
                self.add_error(name, f"Enter a whole number from 0 to {MAX_SCORE}.")


class SigningForm(forms.Form):
    state = forms.CharField(widget=forms.HiddenInput)
    amendment_reason = forms.CharField(
        label="Reason for the new version",
        max_length=500,
        error_messages={"required": "Say why the signed version is being replaced."},
    )

    def __init__(self, *args: Any, amends: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not amends:
            del self.fields["amendment_reason"]


class AddressForm(EditForm, forms.Form):
    address = _address("Address", "With any phone number or email, as it should be printed.")


class LogoForm(forms.Form):
    logo = forms.FileField(
        help_text=f"A PNG or JPEG of up to {MAX_LOGO_MB} MB.",
        widget=forms.FileInput(attrs={"accept": "image/png,image/jpeg"}),
        required=False,
    )
    removes_logo = forms.BooleanField(label="Remove the logo", required=False)

    def __init__(self, *args: Any, has_logo: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not has_logo:
            del self.fields["removes_logo"]

    def clean_logo(self) -> bytes:
        if not (file := self.cleaned_data["logo"]):
            return b""
        if file.size > MAX_LOGO_MB * 10**6:
            raise forms.ValidationError(f"This file is over {MAX_LOGO_MB} MB. Save a smaller copy.")
        try:
            return logo.prepared(file)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

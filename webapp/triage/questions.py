"""What a family is asked, one form a page."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.db import models
from django.utils import timezone

from webapp.core.forms import DateField, validate_past
from webapp.core.terms import worded_lazy
from webapp.patients.forms import LanguagesField
from webapp.patients.models import ConsentWording
from webapp.triage.factors import may_be_grown
from webapp.triage.models import (
    Course,
    Degree,
    Onset,
    Referral,
    Sex,
    Speaker,
    Typical,
    YesNo,
)

# Fewer digits than this is not a number that a clinic could ring.
PHONE_DIGITS = 6


def choice(
    label: str, choices: type[models.TextChoices] = YesNo, help_text: str = ""
) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label,
        choices=choices,
        help_text=help_text,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose one of these."},
    )


class ConsentForm(forms.Form):
    care = forms.BooleanField(
        label="I agree to this. I am the speaker, or I may decide for them.",
        error_messages={"required": "Tick this to go on. If you would rather not, contact us."},
    )
    training = forms.ChoiceField(
        label="May we use the recordings to improve the program?",
        choices=[(YesNo.YES, "Yes"), (YesNo.NO, "No")],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose yes or no. Either is fine."},
    )
    given_by = forms.CharField(
        label="Your full name",
        max_length=200,
        widget=forms.TextInput(attrs={"autocomplete": "name"}),
        error_messages={"required": "Enter your name."},
    )
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, wording: ConsentWording, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.wording = wording

    def clean(self) -> None:
        if self.cleaned_data.get("version") != self.wording.version:
            raise forms.ValidationError("This wording has just changed. Please read it again.")


class Step(forms.Form):
    """Each field has the name of the referral's or its patient's field that it fills."""

    title = ""
    # Labels for someone who answers about themselves.
    own_labels: dict[str, str] = {}

    def __init__(self, *args: Any, referral: Referral, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.referral = referral
        if referral.speaker == Speaker.SELF:
            for name, label in self.own_labels.items():
                self.fields[name].label = label


class SpeakerStep(Step):
    title = "Who is this about?"
    speaker = choice("Who will be speaking?", Speaker)
    name = forms.CharField(
        label="The speaker’s full name",
        max_length=200,
        widget=forms.TextInput(attrs={"autocomplete": "off"}),
        error_messages={"required": "Enter the speaker’s name."},
    )


class ContactStep(Step):
    title = "How can we reach you?"
    email = forms.EmailField(
        label="Your email",
        required=False,
        max_length=254,
        help_text="An email address or a phone number is enough.",
        widget=forms.EmailInput(attrs={"autocomplete": "email"}),
        error_messages={"invalid": "Enter an address like name@example.com."},
    )
    phone = forms.CharField(
        label="Your phone number",
        required=False,
        max_length=40,
        widget=forms.TelInput(attrs={"autocomplete": "tel"}),
    )

    def clean_phone(self) -> str:
        phone = self.cleaned_data["phone"]
        if phone and sum(map(str.isdigit, phone)) < PHONE_DIGITS:
            raise forms.ValidationError("Enter the whole number, with its area code.")
        return phone

    def clean(self) -> None:
        if not self.errors and not any(self.cleaned_data.values()):
            self.add_error("email", "Enter an email address or a phone number.")


class AgeStep(Step):
    title = "Age and sex"
    birth_date = DateField(
        label="Their date of birth",
        validators=[validate_past],
        help_text="We use it to choose tasks that suit the age.",
    )
    sex = choice("Their sex", Sex)
    own_labels = {"birth_date": "Your date of birth", "sex": "Your sex"}

    def clean_birth_date(self) -> date:
        born = self.cleaned_data["birth_date"]
        # A date picker opens on this year, and nobody under one is talking yet.
        if born > timezone.localdate() - timedelta(days=365):
            raise forms.ValidationError("That is less than a year ago. Check the year.")
        return born


class LanguagesStep(Step):
    title = "Languages"
    languages = LanguagesField(
        label="Which languages do they speak or hear every day?",
        max_length=200,
        help_text="List them all, like this: English, Polish",
        error_messages={"required": "Enter at least one language."},
    )
    own_labels = {"languages": "Which languages do you use every day?"}

    def clean_languages(self) -> list[str]:
        if not self.cleaned_data["languages"]:
            raise forms.ValidationError("Enter at least one language.")
        return self.cleaned_data["languages"]


class OnsetStep(Step):
    title = worded_lazy("When the stuttering began")
    onset = choice("How old were they when it began?", Onset)
    was_sudden = choice("Did it begin suddenly, within a few days?")
    course = choice("How long has it gone on?", Course)
    own_labels = {"onset": "How old were you when it began?"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not may_be_grown(self.referral):
            possible = [each for each in Onset.choices if each[0] != Onset.AFTER_CHILDHOOD]
            self.fields["onset"].choices = possible  # type: ignore[attr-defined]


class BackgroundStep(Step):
    title = "Family and other speech"
    family_history = choice(
        worded_lazy("Has anyone in their family ever stuttered?"),
        help_text="Count blood relatives, even if they stopped as a child.",
    )
    weaker_skills = choice(
        worded_lazy("Apart from stuttering, is talking harder for them than for others their age?"),
        help_text="Such as unclear sounds, few words, or trouble understanding.",
    )
    own_labels = {
        "family_history": worded_lazy("Has anyone in your family ever stuttered?"),
        "weaker_skills": worded_lazy("Apart from stuttering, do you find speech or language hard?"),
    }


class HealthStep(Step):
    title = "Health and feelings"
    neurological_signs = choice(
        worded_lazy("Did any of these come with the stuttering?"),
        help_text="A head injury, fits, weakness or numbness, a drooping face, severe headaches, "
        "trouble with balance or swallowing, or losing other skills.",
    )
    serious_distress = choice(
        "Are they in serious distress?",
        help_text="Such as refusing to talk, staying away from school or work, or thoughts of "
        "self-harm.",
    )
    own_labels = {"serious_distress": "Are you in serious distress?"}


class ConcernStep(Step):
    title = "How much it matters"
    concern = choice(worded_lazy("How worried are you about the stuttering?"), Degree)
    impact = choice(
        "How much does it affect their daily life?",
        Degree,
        "Such as getting upset, avoiding words, or being teased.",
    )
    remarks = forms.CharField(
        label="Anything else we should know? (optional)",
        required=False,
        max_length=5000,
        widget=forms.Textarea(attrs={"rows": 4}),
    )
    own_labels = {"impact": "How much does it affect your daily life?"}


# Contact details come before any urgent sign, so that a flag can always be acted on.
STEPS: dict[str, type[Step]] = {
    "speaker": SpeakerStep,
    "contact": ContactStep,
    "age": AgeStep,
    "languages": LanguagesStep,
    "onset": OnsetStep,
    "background": BackgroundStep,
    "health": HealthStep,
    "concern": ConcernStep,
}


class TypicalForm(forms.Form):
    typical = choice("How was the speech in that recording?", Typical)

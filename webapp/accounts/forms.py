from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password

from ml.options import ModelSet
from webapp.accounts.models import Clinic, Role, User, canonical_email
from webapp.core.forms import explained

PASSWORD_ADVICE = "At least 10 characters. A few unrelated words work well."

ROLE_CHOICES = [
    (Role.CLINICIAN, explained("Clinician", "Sees patients, recordings and results.")),
    (
        Role.COORDINATOR,
        explained("Coordinator", "Adds patients and sessions. Sees no recordings or results."),
    ),
    (Role.ADMIN, explained("Admin", "A clinician who also manages the team and settings.")),
]
MODEL_SET_CHOICES = [
    (
        ModelSet.FULL.value,
        explained(
            "Full models: more accurate, for non-commercial use only",
            "Trained partly on SEP-28k, recordings of people who stutter, whose licence "
            "(CC BY-NC 4.0) does not allow commercial use.",
        ),
    ),
    (
        ModelSet.OPEN.value,
        explained(
            "Open models: find fewer stutters, with no such limit",
            "Trained on no non-commercial data. A private practice that charges for its work "
            "may need these.",
        ),
    ),
]


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *places]]


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That email address and password do not match an account.",
    }


class PasswordChangeForm(auth_forms.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].help_text = ""


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text=PASSWORD_ADVICE,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )


class AccountForm(NewPasswordForm):
    name = forms.CharField(
        label="Your name", max_length=120, widget=forms.TextInput(attrs={"autocomplete": "name"})
    )
    email = forms.EmailField(
        label="Email",
        max_length=254,
        help_text="You sign in with this.",
        widget=forms.EmailInput(attrs={"autocomplete": "email"}),
    )

    field_order = ["name", "email", "password"]

    def clean_email(self) -> str:
        email = canonical_email(self.cleaned_data["email"])
        if User.objects.filter(email=email).exists():
            raise forms.ValidationError("This address already has an account. Use another one.")
        return email


class NewClinicForm(forms.ModelForm):
    name = forms.CharField(label="Clinic name", max_length=120)
    time_zone = forms.ChoiceField(
        choices=time_zone_choices, help_text="Decides what today's date is for a new session."
    )
    model_set = forms.ChoiceField(
        label="Which models should find stutters?",
        choices=MODEL_SET_CHOICES,
        widget=forms.RadioSelect,
        help_text="An admin can change this at any time, for the samples that follow.",
        error_messages={"required": "Choose the full or the open models."},
    )

    class Meta:
        model = Clinic
        fields = ["name", "time_zone", "model_set"]


class ClinicSettingsForm(NewClinicForm):
    count_word_repetitions = forms.BooleanField(
        label="Count one-syllable word repetitions (“my my ball”) as stuttered syllables",
        required=False,
        help_text="Clinics differ on this. It changes %SS in every draft, and no other measure.",
    )

    class Meta:
        model = Clinic
        fields = ["name", "time_zone", "count_word_repetitions", "model_set"]


class InvitationForm(forms.Form):
    email = forms.EmailField(label="Their email", max_length=254)
    role = forms.ChoiceField(choices=ROLE_CHOICES, widget=forms.RadioSelect, initial=Role.CLINICIAN)

    def __init__(self, *args: Any, clinic: Clinic, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.clinic = clinic

    def clean_email(self) -> str:
        email = canonical_email(self.cleaned_data["email"])
        if self.clinic.members.filter(email=email).exists():
            raise forms.ValidationError("This person is already listed in the team.")
        return email


class MembershipForm(forms.Form):
    role = forms.ChoiceField(choices=ROLE_CHOICES, widget=forms.RadioSelect)
    is_active = forms.BooleanField(
        label="Can sign in",
        required=False,
        help_text="Untick this when someone leaves. Their access ends at once. Their work stays.",
    )

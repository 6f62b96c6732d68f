from functools import cache
from typing import Any
from zoneinfo import available_timezones

from axes.utils import reset as lift_lockout
from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet
from django.http import HttpRequest

from ml.options import ModelSet
from webapp.accounts import access, services, two_factor
from webapp.accounts.models import DUTIES, Clinic, Role, User, canonical_email
from webapp.core.forms import explained
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy

PASSWORD_ADVICE = "At least 10 characters. A few unrelated words work well."

ROLE_CHOICES = [
    (Role.CLINICIAN, explained("Clinician", worded_lazy("Sees patients, recordings and results."))),
    (
        Role.COORDINATOR,
        explained(
            "Coordinator", worded_lazy("Adds patients and sessions. Sees no recordings or results.")
        ),
    ),
    (Role.ADMIN, explained("Admin", "A clinician who also manages the team and settings.")),
]
MODEL_SET_CHOICES = [
    (
        ModelSet.FULL.value,
        explained(
            "Full models: more accurate, for non-commercial use only",
            worded_lazy(
                "Trained partly on SEP-28k, recordings of people who stutter, whose licence "
                "(CC BY-NC 4.0) does not allow commercial use."
            ),
        ),
    ),
    (
        ModelSet.OPEN.value,
        explained(
            worded_lazy("Open models: find fewer stutters, with no such limit"),
            "Trained on no non-commercial data. A private practice that charges for its work "
            "may need these.",
        ),
    ),
]
IDLE_CHOICES = [
    *((minutes, f"{minutes} minutes") for minutes in (5, 10, 15, 30)),
    (60, "1 hour"),
    (120, "2 hours"),
]
CODE_INPUT = {"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"}


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *places]]


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That email address and password do not match an account.",
    }


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=40,
        help_text="The six digits in your authenticator app, or one of your recovery codes.",
        widget=forms.TextInput(attrs={**CODE_INPUT, "autofocus": True}),
    )


class OwnPasswordForm(forms.Form):
    """A wrong password here counts towards the lock-out, as it does at sign-in."""

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "current-password"}),
    )

    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_password(self) -> str:
        password = self.cleaned_data["password"]
        check_own_password(self.request, password)
        return password


def check_own_password(request: HttpRequest, password: str) -> None:
    email = access.member(request).email
    if not authenticate(request, username=email, password=password):
        raise forms.ValidationError("That is not your password.")
    lift_lockout(username=email)


class TwoFactorForm(OwnPasswordForm):
    code = forms.CharField(
        label="The six digits that the app shows",
        max_length=40,
        widget=forms.TextInput(attrs={**CODE_INPUT, "inputmode": "numeric"}),
    )

    field_order = ["code", "password"]


class ForgotPasswordForm(forms.Form):
    email = forms.EmailField(
        max_length=254,
        help_text="The address that you sign in with.",
        widget=forms.EmailInput(attrs={"autocomplete": "email"}),
    )


class PasswordChangeForm(auth_forms.PasswordChangeForm):
    def __init__(self, *args: Any, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request
        self.fields["new_password1"].help_text = PASSWORD_ADVICE
        self.fields["new_password2"].help_text = ""

    def clean_old_password(self) -> str:
        password = self.cleaned_data["old_password"]
        check_own_password(self.request, password)
        return password

    def save(self, commit: bool = True) -> User:
        services.change_password(self.user, self.cleaned_data["new_password1"])
        return self.user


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
        return unused_email(self.cleaned_data["email"], User.objects.all())


class MemberDetailsForm(EditForm, forms.ModelForm):
    name = forms.CharField(max_length=120)
    email = forms.EmailField(
        max_length=254, help_text="The address to sign in with, and where a reset link is sent."
    )

    class Meta:
        model = User
        fields = ["name", "email"]

    def clean_email(self) -> str:
        return unused_email(self.cleaned_data["email"], User.objects.exclude(pk=self.instance.pk))


def unused_email(typed: str, among: QuerySet[User]) -> str:
    email = canonical_email(typed)
    if among.filter(email=email).exists():
        raise forms.ValidationError("This address already has an account. Use another one.")
    return email


class NewClinicForm(forms.ModelForm):
    name = forms.CharField(label="Clinic name", max_length=120)
    time_zone = forms.ChoiceField(
        choices=time_zone_choices, help_text="Decides what today's date is for a new session."
    )
    model_set = forms.ChoiceField(
        label=worded_lazy("Which models should find stutters?"),
        choices=MODEL_SET_CHOICES,
        widget=forms.RadioSelect,
        help_text="An admin can change this at any time, for the samples that follow.",
        error_messages={"required": "Choose the full or the open models."},
    )

    class Meta:
        model = Clinic
        fields = ["name", "time_zone", "model_set"]


class ClinicSettingsForm(EditForm, NewClinicForm):
    count_word_repetitions = forms.BooleanField(
        label=worded_lazy(
            "Count one-syllable word repetitions (“my my ball”) as stuttered syllables"
        ),
        required=False,
        help_text="Clinics differ on this. It changes %SS in every draft, and no other measure.",
    )
    word_for_patient = forms.ChoiceField(
        label="What do you call the people you see?",
        choices=[(word, f"{word.capitalize()}s") for word in ("patient", "client")],
        widget=forms.RadioSelect,
    )
    word_for_stutter = forms.ChoiceField(
        label="Which word does your clinic use?",
        choices=[(word, f"{word.capitalize()}ing") for word in ("stutter", "stammer")],
        widget=forms.RadioSelect,
        help_text="Both choices hold on every page and report. An assessment that is already "
        "signed keeps its words, and so does anything that people have written or said.",
    )

    class Meta:
        model = Clinic
        fields = [
            "name",
            "time_zone",
            "word_for_patient",
            "word_for_stutter",
            "count_word_repetitions",
            "model_set",
        ]


class SignInRulesForm(EditForm, forms.ModelForm):
    requires_two_factor = forms.BooleanField(
        label="Require two-factor sign-in",
        required=False,
        help_text="A member who has not set it up must do so before any other page opens.",
    )
    idle_minutes = forms.TypedChoiceField(
        label="Lock an idle screen after",
        choices=IDLE_CHOICES,
        coerce=int,
        help_text="The member’s password unlocks it. Nothing on the page is lost.",
    )

    class Meta:
        model = Clinic
        fields = ["requires_two_factor", "idle_minutes"]

    def __init__(self, *args: Any, admin: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.admin = admin

    def clean_requires_two_factor(self) -> bool:
        is_required = self.cleaned_data["requires_two_factor"]
        if is_required and not two_factor.is_on(self.admin):
            raise forms.ValidationError("Set up your own first, from the menu under your name.")
        return is_required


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


class MembershipForm(EditForm, forms.Form):
    role = forms.ChoiceField(choices=ROLE_CHOICES, widget=forms.RadioSelect)
    is_active = forms.BooleanField(
        label="Can sign in",
        required=False,
        help_text="Untick this when someone leaves. Their sign-ins and API tokens end at once. "
        "What they signed stays in their name.",
    )
    successor = forms.ModelChoiceField(
        User.objects.none(),
        label="If they can no longer do their open work, hand it to",
        required=False,
        empty_label="Me",
        help_text="Their caseload, their inbox and their referrals. "
        "A blind rating that they have not begun is withdrawn.",
    )

    def __init__(self, *args: Any, member: User, admin: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        able = member.clinic.clinicians.filter(is_student=False)
        self.fields["successor"].queryset = able.exclude(pk__in=[member.pk, admin.pk])  # type: ignore[attr-defined]


class DutiesForm(EditForm, forms.ModelForm):
    title = forms.CharField(
        label="Professional title",
        required=False,
        max_length=120,
        help_text="It follows their name on what they sign from now on.",
    )
    is_lead = forms.BooleanField(
        label="Lead",
        required=False,
        help_text=worded_lazy(
            "Sees every patient, and the service’s waiting times, caseloads and outcomes."
        ),
    )
    is_supervisor = forms.BooleanField(
        label="Supervisor",
        required=False,
        help_text=worded_lazy("Countersigns students’ work, and sees their patients."),
    )
    is_student = forms.BooleanField(
        label="Student",
        required=False,
        help_text="Their results stay drafts until a supervisor countersigns.",
    )

    class Meta:
        model = User
        fields = ["title", *DUTIES]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.is_clinical:
            self.fields = {"title": self.fields["title"]}
        elif self.instance.is_admin:
            del self.fields["is_student"]

    def clean_is_student(self) -> bool:
        data = self.cleaned_data
        if data["is_student"] and (data["is_lead"] or data["is_supervisor"]):
            raise forms.ValidationError("A student cannot also be a lead or a supervisor.")
        return data["is_student"]


class CaseloadLimitForm(EditForm, forms.ModelForm):
    own_caseloads_only = forms.BooleanField(
        label="Limit clinicians to their own caseload, and those shared with them",
        required=False,
        help_text=worded_lazy(
            "It holds for every page, search, download and API token. Supervisors also see "
            "students’ patients. Leads, admins and coordinators see everyone, and give out "
            "referrals."
        ),
    )

    class Meta:
        model = Clinic
        fields = ["own_caseloads_only"]

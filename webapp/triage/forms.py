"""The team's forms."""

from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.utils import timezone

from ml.terms import worded
from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.core import mail
from webapp.core.formatting import day
from webapp.core.forms import DateField, explained
from webapp.core.submissions.edits import EditForm
from webapp.core.terms import worded_lazy
from webapp.history.models import Rater, Scale, Topic
from webapp.patients.models import Patient
from webapp.triage import casework, factors
from webapp.triage.models import (
    ACCEPTING,
    Decision,
    FamilyLink,
    Priority,
    Referral,
    ReferralSettings,
)

# A later recall is a slip in the year.
FURTHEST_RECALL_YEARS = 5


def text(label: str, *, required: bool = False, rows: int = 3, **options: Any) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": rows})
    return forms.CharField(
        label=label, required=required, max_length=10_000, widget=widget, **options
    )


class EmailingForm(forms.Form):
    """Asks for an address only where the server can send to one."""

    email = forms.EmailField(
        label="Email the link to (optional)",
        required=False,
        max_length=254,
        help_text="The email names only the clinic. You also get the link and a QR code.",
        widget=forms.EmailInput(attrs={"autocomplete": "off"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        email = self.fields.pop("email")
        if mail.is_set_up():
            self.fields["email"] = email

    @property
    def address(self) -> str:
        return self.cleaned_data.get("email", "")


class InvitationForm(EmailingForm):
    name = forms.CharField(
        label="Who is being referred",
        max_length=200,
        help_text="So that you can find the referral. The family gives the full name.",
        widget=forms.TextInput(attrs={"autocomplete": "off"}),
    )


class SampleRequestForm(EmailingForm):
    note = text("What to tell the family (optional)", help_text="They read it at the link.")


class MessageForm(EmailingForm):
    note = text("Message", required=True, rows=6, help_text="The family reads it at the link.")


class HomeChoices(forms.Form):
    """What a link for home asks and shares. Each topic is a tick of its own."""

    scale = forms.ChoiceField(
        label="Scale",
        choices=[(scale.value, scale.label) for scale in Scale],
        initial=Scale.FROM_ZERO.value,
        widget=forms.RadioSelect,
    )
    shares_goals = forms.BooleanField(label="Goals, with their latest rating", required=False)
    shares_progress = forms.BooleanField(
        label="Progress in %SS", required=False, help_text="Signed samples only, and never a draft."
    )
    note = text("What to tell them (optional)", help_text="They see it each time they open it.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for topic in Topic:
            self.fields[topic.value] = forms.BooleanField(
                label=topic.label, required=False, initial=topic is Topic.SEVERITY
            )

    @property
    def topic_fields(self) -> list[forms.BoundField]:
        return [self[topic.value] for topic in Topic]

    @property
    def choices(self) -> dict[str, Any]:
        """As the link stores them."""
        data = self.cleaned_data
        topics = [topic for topic in Topic.values if data[topic]]
        shared = {name: data[name] for name in ("shares_goals", "shares_progress", "note")}
        return shared | {"topics": topics, "scale": data["scale"] if topics else ""}


class HomeLinkForm(HomeChoices, EmailingForm):
    template_name = "triage/parts/home_choices.html"

    rater = forms.ChoiceField(
        label="Who uses the link",
        choices=[(Rater.PARENT, "A parent"), (Rater.PATIENT, worded_lazy("The patient"))],
        widget=forms.RadioSelect,
    )


class HomeChoicesForm(EditForm, HomeChoices):
    template_name = HomeLinkForm.template_name

    def __init__(self, *args: Any, link: FamilyLink, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {topic: topic in link.topics for topic in Topic.values} | {
            "scale": link.scale or Scale.FROM_ZERO.value,
            "shares_goals": link.shares_goals,
            "shares_progress": link.shares_progress,
            "note": link.note,
        }


class ReadingForm(forms.Form):
    # Their ids, with spaces between. No page shows a hundred.
    alerts = forms.CharField(max_length=3700)

    def clean_alerts(self) -> list[UUID]:
        return [forms.UUIDField().clean(each) for each in self.cleaned_data["alerts"].split()]


class AssignmentForm(EditForm, forms.Form):
    assignee = forms.ModelChoiceField(
        User.objects.none(), label="Assigned to", required=False, empty_label="Nobody"
    )
    priority = forms.TypedChoiceField(
        choices=Priority.choices[::-1], coerce=lambda value: Priority(int(value))
    )

    def __init__(self, *args: Any, referral: Referral, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {"assignee": referral.assignee_id, "priority": referral.priority}
        self.fields["assignee"].queryset = User.objects.filter(  # type: ignore[attr-defined]
            clinic=referral.patient.clinic_id, is_active=True, role__in=CLINICAL_ROLES
        )
        if referral.is_flagged:
            self.fields["priority"].help_text = "An urgent sign keeps it first, whatever this says."


class CommentForm(forms.Form):
    comment = text("Comment for the team", required=True, rows=2)


class DecisionForm(EmailingForm):
    NEW = "new"

    decision = forms.TypedChoiceField(
        choices=[
            (Decision.SOON, explained(Decision.SOON.label, "Joins the waiting list")),
            (Decision.ROUTINE, explained(Decision.ROUTINE.label, "Joins the waiting list")),
            (Decision.MONITOR, explained(Decision.MONITOR.label, "Comes back on a recall date")),
            (Decision.NO_ACTION, explained(Decision.NO_ACTION.label, "Closes the referral")),
        ],
        coerce=Decision,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a decision."},
    )
    recall_on = DateField(label="Recall date", required=False)
    record = forms.ChoiceField(
        label="Is this someone you already have?",
        required=False,
        widget=forms.RadioSelect,
        help_text=worded_lazy(
            "Joining cannot be undone. The patient keeps a consent to research or training "
            "only if the referral gives it too."
        ),
    )
    reason = text("Reason, for the team (optional)", rows=2)
    message = text(
        "Message to the family (optional)",
        rows=4,
        help_text="They read it at a private link, which you get next. "
        "With no message, nothing is sent to them.",
    )
    signs_seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, referral: Referral, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["email"] = referral.email
        self.initial["signs_seen"] = factors.signs_to_weigh(referral)
        self._matches = {str(each.pk): each for each in casework.matches(referral.patient, user)}
        if not self._matches:
            del self.fields["record"]
            return
        self.fields["record"].choices = [  # type: ignore[attr-defined]
            *((key, explained(each.name, _details(each))) for key, each in self._matches.items()),
            (self.NEW, worded("No: make a new patient")),
        ]

    @property
    def same_as(self) -> Patient | None:
        return self._matches.get(self.cleaned_data.get("record", ""))

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("decision") == Decision.MONITOR and "recall_on" in data:
            self._check_recall(data["recall_on"])
        if data.get("decision") in ACCEPTING and self._matches and data.get("record") == "":
            self.add_error("record", "Say whether this is the same person.")
        if self.address and "email" in self.changed_data and data.get("message") == "":
            self.add_error("message", "Write a message to send to that address, or clear it.")

    def _check_recall(self, recall: date | None) -> None:
        today = timezone.localdate()
        if recall is None or recall <= today:
            self.add_error("recall_on", "Give a recall date after today.")
        elif recall.year > today.year + FURTHEST_RECALL_YEARS:
            self.add_error("recall_on", f"That is over {FURTHEST_RECALL_YEARS} years away.")


def _details(patient: Patient) -> str:
    born = f"Born {day(patient.birth_date)}" if patient.birth_date else "No date of birth"
    return f"{born}, record {patient.record_number}" if patient.record_number else born


class ReferralSettingsForm(EditForm, forms.ModelForm):
    public_gib = forms.IntegerField(
        label="Room for the public page, in GiB",
        min_value=0,
        max_value=100_000,
        help_text="For the recordings of its referrals until they are accepted or erased. "
        "When it is full, families can still send their answers.",
    )
    next_steps = text(
        "What happens next (optional)",
        help_text="For the receipt, such as how long families usually wait for a reply.",
    )
    care = text("Consent to care", required=True, rows=9)
    training = text(
        "Consent to improving the models",
        required=True,
        rows=4,
        help_text="A change to either makes a new version. Each consent keeps its own.",
    )

    class Meta:
        model = ReferralSettings
        fields = ["is_public", "public_gib", "contact", "next_steps"]
        labels = {
            "is_public": "Open a public referral page",
            "contact": "How families can reach you (optional)",
        }
        help_texts = {
            "is_public": "Anyone with its address can then refer, with no link from you.",
            "contact": "A phone number or address, shown at the foot of their pages.",
        }

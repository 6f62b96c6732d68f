from typing import Any

from django import forms
from django.db.models import Q

from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.core.forms import DateField
from webapp.jobs.models import Status
from webapp.patients.models import PatientSession
from webapp.review.status import ReviewStatus


class SessionFilter(forms.Form):
    NO_SAMPLES = "empty"

    clinician = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Anyone")
    since = DateField(label="From", required=False)
    until = DateField(label="To", required=False)
    status = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Any"),
            *((status.value, status.label) for status in Status if status != Status.DONE),
            *ReviewStatus.choices,
            (NO_SAMPLES, "No samples"),
        ],
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        members = user.clinic.members.filter(
            Q(role__in=CLINICAL_ROLES) | Q(pk__in=PatientSession.objects.values("clinician"))
        )
        self.fields["clinician"].queryset = members  # type: ignore[attr-defined]

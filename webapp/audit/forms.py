from datetime import datetime, time
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.models import Clinic, User
from webapp.audit.models import AuditEntry
from webapp.audit.rules import Action
from webapp.core.forms import DateField, validate_past


class TrailFilter(forms.Form):
    by = forms.ModelChoiceField(User.objects.none(), required=False, empty_label="Anyone")
    action = forms.ChoiceField(required=False, choices=[("", "Any"), *Action.choices])
    since = DateField(label="From", required=False, validators=[validate_past])
    until = DateField(label="To", required=False, validators=[validate_past])
    person_id = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, clinic: Clinic, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["by"].queryset = clinic.members.all()  # type: ignore[attr-defined]

    def narrow(self, entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return entries.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        zone = timezone.get_current_timezone()
        if since := chosen.pop("since", None):
            chosen["at__gte"] = datetime.combine(since, time.min, zone)
        if until := chosen.pop("until", None):
            chosen["at__lte"] = datetime.combine(until, time.max, zone)
        return entries.filter(**chosen)

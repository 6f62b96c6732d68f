"""The list of patients: its filters, its order, and changing several at once."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from ml.report.wording import counted
from webapp.accounts.access import member
from webapp.accounts.models import User
from webapp.audit.rules import about
from webapp.caseload import bulk
from webapp.core.paging import page_of
from webapp.patients import access, care, queries
from webapp.patients.forms import SearchForm
from webapp.patients.models import CareStatus, Patient

ALL, MINE, NONE = "all", "mine", "none"
TABS = {
    "Mine": f"clinician={MINE}",
    "All current": f"clinician={ALL}",
    "Waiting list": f"clinician={ALL}&status=waiting",
    "Overdue": f"clinician={ALL}&status={ALL}&due=overdue",
}
_STAGE = Case(*(When(status=each, then=place) for place, each in enumerate(CareStatus.values)))
ORDERS: dict[str, tuple[str, list[Any]]] = {
    "name": ("Name", []),
    "status": (
        "Status and priority",
        [
            _STAGE.asc(nulls_last=True),
            Case(When(status=CareStatus.WAITING, then="priority")),
            "waiting_since",
        ],
    ),
    "wait": ("Longest wait", [F("waiting_since").asc(nulls_last=True)]),
    "clinician": ("Clinician", [F("clinician__name").asc(nulls_first=True)]),
    "programme": ("Programme", [F("programme__name").asc(nulls_last=True)]),
    "due": ("Next due", [F("due_on").asc(nulls_last=True)]),
    "seen": ("Last session", [F("last_session").desc(nulls_last=True)]),
}


class PatientFilter(SearchForm):
    clinician = forms.ChoiceField(required=False)
    status = forms.ChoiceField(
        required=False,
        choices=[("", "Not discharged"), *CareStatus.choices, (NONE, "Not set"), (ALL, "Any")],
    )
    programme = forms.ChoiceField(required=False)
    due = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Any time"),
            ("overdue", "Overdue"),
            ("week", "Within 7 days"),
            (NONE, "No date"),
        ],
    )
    sort = forms.ChoiceField(
        label="Sort by",
        required=False,
        choices=[("", "Usual order"), *((key, label) for key, (label, _) in ORDERS.items())],
    )

    def __init__(self, asked: dict[str, str], *, user: User) -> None:
        """It opens on one's own patients, if there are any. A search looks through them all."""
        if "q" in asked:
            asked = {"clinician": ALL, "status": ALL} | asked
        elif "clinician" not in asked:
            has_own = user.caseload.exclude(status=CareStatus.DISCHARGED).exists()
            asked = {"clinician": MINE if has_own else ALL} | asked
        if asked.get("due") == "overdue":
            asked = {"status": ALL} | asked
        super().__init__(asked)
        self.user = user
        self.clinicians, self.programmes = (
            list(user.clinic.clinicians),
            list(user.clinic.programmes.all()),
        )
        self.fields["clinician"].choices = [  # type: ignore[attr-defined]
            (ALL, "Anyone"),
            *([(MINE, "Me, or shared with me")] if user.is_clinical else []),
            *((each.pk, each.name) for each in self.clinicians),
            (NONE, "Nobody"),
        ]
        named = [(each.pk, each.name) for each in self.programmes]
        self.fields["programme"].choices = [("", "Any"), *named, (NONE, "None")]  # type: ignore[attr-defined]
        if not named:
            del self.fields["programme"]

    def applied_to(self, patients: QuerySet[Patient]) -> QuerySet[Patient]:
        if not self.is_valid():
            return patients.none()
        data = self.cleaned_data
        chosen = (self._condition(name) for name in ("clinician", "status", "programme", "due"))
        usual = (
            "status" if data["status"] == CareStatus.WAITING else "due" if data["due"] else "name"
        )
        found = queries.search(patients.filter(*chosen), data["q"])
        return found.order_by(*ORDERS[data["sort"] or usual][1], "search_text", "id")

    def _condition(self, name: str) -> Q:
        value = self.cleaned_data.get(name, "")
        special = {
            ("clinician", MINE): Q(clinician=self.user)
            | Q(pk__in=self.user.shared_patients.values("pk")),
            ("status", ""): ~Q(status=CareStatus.DISCHARGED),
            ("status", NONE): Q(status=""),
            ("due", "overdue"): care.overdue(),
            ("due", "week"): Q(due_on__lte=timezone.localdate() + timedelta(days=7)),
            ("due", NONE): Q(due_on=None),
        }
        usual = Q() if value in ("", ALL) else Q(**{name: None if value == NONE else value})
        return special.get((name, value), usual)


def patient_list(request: HttpRequest) -> HttpResponse:
    user, patients = member(request), access.patients(request)
    form = PatientFilter(request.GET.dict(), user=user)
    page = page_of(form.applied_to(patients).prefetch_related("clinician", "programme"), request)
    shown = "&".join(
        f"{name}={form.data[name]}"
        for name in form.fields
        if form.data.get(name) and name != "sort"
    )
    context = {
        "form": form,
        "page": page,
        "rows": [(patient, bulk.tick_of(patient)) for patient in page],
        "has_any": bool(page) or patients.exists(),
        "tabs": [
            (label, query, query == shown)
            for label, query in TABS.items()
            if user.is_clinical or label != "Mine"
        ],
        "is_filtered": shown not in TABS.values() or "sort" in request.GET,
        "bulk": bulk.BulkForm(user=user, auto_id="bulk_%s"),
    }
    return render(request, "caseload/list.html", context)


@require_POST
@transaction.atomic
def change_patients(request: HttpRequest) -> HttpResponse:
    form = bulk.BulkForm(request.POST, user=member(request))
    if form.is_valid():
        ticks = request.POST.getlist("patient")
        try:
            changed = form.apply_to(bulk.ticked(access.patients(request), ticks))
        except forms.ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            about(request, *changed)
            messages.success(request, f"Saved for {counted(len(changed), 'patient')}.")
    for errors in form.errors.values():
        messages.error(request, f"Nothing was saved. {errors[0]}")
    return redirect(f"{reverse('patients')}?{request.GET.urlencode()}")

"""What clinicians do with a link for home, and with what families send by any link."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from webapp.accounts.access import clinician
from webapp.audit.rules import about, accepted
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.patients.models import Patient
from webapp.portal import codes
from webapp.triage import access, alerts
from webapp.triage.forms import HomeChoicesForm, ReadingForm
from webapp.triage.models import FamilyLink


@editing
def change(request: HttpRequest, family_link_id: UUID) -> HttpResponse:
    link = access.home_link(request, family_link_id)
    form = HomeChoicesForm(submitted(request), link=link)
    if form.is_valid():
        FamilyLink.objects.filter(pk=link.pk).update(**form.choices)
        messages.success(request, "The link was changed. Its address is the same.")
        return redirect(link.patient)
    context = {"form": form, "patient": link.patient, "title": "Change the link", "submit": "Save"}
    return render(request, "triage/form.html", context)


@require_POST
def renew_code(request: HttpRequest, family_link_id: UUID) -> HttpResponse:
    link = access.home_link(request, family_link_id)
    codes.renew(link)
    accepted(request)
    return render(request, "triage/new_code.html", {"link": link, "patient": link.patient})


@require_POST
def follow_up(request: HttpRequest, family_link_id: UUID) -> HttpResponse:
    link = access.home_link(request, family_link_id)
    FamilyLink.objects.filter(pk=link.pk).update(followed_up_on=timezone.localdate())
    messages.success(request, "Noted as followed up.")
    return _back(request)


@require_POST
def mark_read(request: HttpRequest) -> HttpResponse:
    """Only those that the form names. It stands beside their words, which never change."""
    user, form = clinician(request), ReadingForm(request.POST)
    shown = access.alerts_of(user).filter(
        pk__in=form.cleaned_data["alerts"] if form.is_valid() else []
    )
    about(request, *Patient.objects.filter(alerts__in=alerts.unread(shown)).distinct())
    if alerts.mark_read(shown, by=user):
        messages.success(request, "Marked as read, in your name.")
    elif first := shown.first():
        messages.error(request, f"{first.read_by} had already read that.")
    else:
        messages.error(request, "That is no longer here.")
    return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    address = request.POST.get("next", "")
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    return redirect(address if is_ours else "inbox")

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts.access import admin
from webapp.core import mail
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.portal import links
from webapp.triage import access, wordings
from webapp.triage.forms import ReferralSettingsForm
from webapp.triage.models import GIB, ReferralSettings


@editing
def settings(request: HttpRequest) -> HttpResponse:
    clinic = admin(request).clinic
    current, wording = ReferralSettings.of(clinic), wordings.wording_of(clinic)
    shared = current.is_public and links.Shared(links.address(request, current.get_absolute_url()))
    initial = {"care": wording.care, "training": wording.training}
    form = ReferralSettingsForm(submitted(request), instance=current, initial=initial)
    if form.is_valid():
        form.save()
        wordings.reword(clinic, form.cleaned_data["care"], form.cleaned_data["training"])
        messages.success(request, "The settings were saved.")
        return redirect("triage_settings")
    context = {
        "form": form,
        "shared": shared,
        "wording": wording,
        "used_gib": current.public_bytes() / GIB,
        "sends_email": mail.is_set_up(),
    }
    return render(request, "triage/settings.html", context)


def wording(request: HttpRequest, wording_id: UUID) -> HttpResponse:
    return render(request, "triage/wording.html", {"wording": access.wording(request, wording_id)})

"""Who leads, learns and supervises, and which patients a clinician sees."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from webapp.accounts import access
from webapp.accounts.models import Clinic
from webapp.audit.rules import described
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.team import forms


@editing
def duties(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = get_object_or_404(access.team(request), pk=member_id)
    form = forms.DutiesForm(submitted(request), instance=member)
    if form.is_valid():
        form.save()
        described(request, detail=", ".join(member.duties) or "none")
        messages.success(request, "The change is saved.")
        return redirect("team")
    return render(request, "team/duties.html", {"form": form, "member": member})


@editing
def caseload_limit(request: HttpRequest) -> HttpResponse:
    clinic = Clinic.objects.get(pk=access.admin(request).clinic_id)
    form = forms.CaseloadLimitForm(submitted(request), instance=clinic)
    if form.is_valid():
        form.save()
        described(request, detail="own caseloads" if clinic.own_caseloads_only else "everyone")
        messages.success(request, "The change is saved.")
        return redirect("team")
    unowned = clinic.patients.filter(clinician=None, is_demo=False, is_provisional=False).count()
    return render(request, "team/caseload_limit.html", {"form": form, "unowned": unowned})

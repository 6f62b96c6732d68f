from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from webapp.accounts.access import admin
from webapp.assessment import forms
from webapp.assessment.models import Letterhead
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing


@editing
def edit(request: HttpRequest) -> HttpResponse:
    clinic, data = admin(request).clinic, submitted(request)
    latest = clinic.letterheads.first() or Letterhead()
    form = forms.AddressForm(data, initial={"address": latest.address})
    logo_form = forms.LogoForm(data, request.FILES or None, has_logo=bool(latest.logo))
    if form.is_valid() and logo_form.is_valid():
        kept = b"" if logo_form.cleaned_data.get("removes_logo") else latest.logo
        clinic.letterheads.create(logo=logo_form.cleaned_data["logo"] or kept, **form.cleaned_data)
        messages.success(request, "The letterhead is saved.")
        return redirect("letterhead")
    context = {"form": form, "logo_form": logo_form, "has_logo": bool(latest.logo)}
    return render(request, "assessment/letterhead.html", context)


@require_GET
def logo(request: HttpRequest) -> HttpResponse:
    latest = admin(request).clinic.letterheads.first()
    if not (latest and latest.logo):
        raise Http404
    return HttpResponse(latest.printed.logo, content_type="image/png")

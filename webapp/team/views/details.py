"""Correcting a member's name or email."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.accounts import access, services
from webapp.accounts.models import User
from webapp.audit.rules import about, described, unchanged
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.team import forms


@editing
def own_details(request: HttpRequest) -> HttpResponse:
    """It asks for the password, since whoever sets the address can have a reset link sent to it."""
    # A copy of its own, so that a refused edit does not show in the page's header.
    member = User.objects.get(pk=access.member(request).pk)
    form = forms.MemberDetailsForm(submitted(request), instance=member)
    password = forms.OwnPasswordForm(submitted(request), request=request)
    if password.is_valid() and form.is_valid():
        _save(request, form)
        return redirect("own_details")
    return render(request, "team/details.html", {"form": form, "password": password})


@editing
def member_details(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = access.colleague(request, member_id)
    form = forms.MemberDetailsForm(submitted(request), instance=member)
    if form.is_valid():
        _save(request, form)
        return redirect("team")
    return render(request, "team/details.html", {"form": form})


def _save(request: HttpRequest, form: forms.MemberDetailsForm) -> None:
    before, after = form.initial, form.cleaned_data
    changes = [
        f"{before[name]} to {after[name]}" for name in form.fields if before[name] != after[name]
    ]
    if not changes:
        unchanged(request)
        return
    services.correct_details(form.instance, is_new_email=before["email"] != after["email"])
    about(request, form.instance)
    described(request, detail="; ".join(changes))
    messages.success(request, f"Saved. The address to sign in with is {form.instance.email}.")

"""What an admin manages: the team and the clinic's settings."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts import access, forms, links, services
from webapp.accounts.models import Clinic
from webapp.core.forms import submitted


def team(request: HttpRequest) -> HttpResponse:
    admin = access.admin(request)
    form = forms.InvitationForm(submitted(request), clinic=admin.clinic)
    if form.is_valid():
        path = links.for_invitation(**form.cleaned_data, by=admin)
        return _show_link(request, path, form.cleaned_data["email"], is_invitation=True)
    context = {
        "form": form,
        "members": access.team(request),
        "invitations": access.invitations(request),
    }
    return render(request, "accounts/team.html", context)


@require_POST
def revoke_invitation(request: HttpRequest, link_id: UUID) -> HttpResponse:
    links.redeem(access.invitation(request, link_id))
    messages.success(request, "The invitation no longer works.")
    return redirect("team")


def membership(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = access.colleague(request, member_id)
    form = forms.MembershipForm(
        submitted(request), initial={"role": member.role, "is_active": member.is_active}
    )
    if form.is_valid():
        services.change_membership(member, **form.cleaned_data)
        messages.success(request, "The change is saved.")
        return redirect("team")
    return render(request, "accounts/membership.html", {"form": form, "member": member})


@require_POST
def issue_reset_link(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = access.colleague(request, member_id)
    if not member.is_active:
        raise Http404
    path = links.for_password_reset(member, by=access.admin(request))
    return _show_link(request, path, member.email, is_invitation=False)


def clinic_settings(request: HttpRequest) -> HttpResponse:
    # A copy of its own, so that a refused edit does not show in the page's header.
    clinic = Clinic.objects.get(pk=access.admin(request).clinic_id)
    form = forms.ClinicSettingsForm(submitted(request), instance=clinic)
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved.")
        return redirect("clinic_settings")
    context = {"form": form, "has_own_models": bool(settings.HEARKEN_MODELS)}
    return render(request, "accounts/settings.html", context)


def _show_link(request: HttpRequest, path: str, email: str, *, is_invitation: bool) -> HttpResponse:
    context = {
        "url": request.build_absolute_uri(settings.HEARKEN_URL + path),
        "email": email,
        "is_invitation": is_invitation,
        "days": (links.INVITATION_LIFETIME if is_invitation else links.LIFETIME).days,
        "is_local": not settings.HEARKEN_URL,
    }
    return render(request, "accounts/link.html", context)

"""What an admin manages: the team and the clinic's settings."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts import access, links, services, two_factor
from webapp.accounts.models import Clinic, User
from webapp.audit.rules import accepted, described, unchanged
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.portal.links import address
from webapp.team import forms


def team(request: HttpRequest) -> HttpResponse:
    admin = access.admin(request)
    form = forms.InvitationForm(submitted(request), clinic=admin.clinic)
    if form.is_valid():
        email, role = form.cleaned_data["email"], form.cleaned_data["role"]
        path = links.for_invitation(email, role, by=admin)
        described(request, detail=f"{email}, as {role}")
        return _show_link(request, path, email, is_invitation=True)
    members = list(access.team(request).select_related("successor"))
    context = {
        "form": form,
        "members": members,
        "lacks_supervisor": any(each.is_student and each.is_active for each in members)
        and not any(each.is_supervisor and each.is_active for each in members),
        "with_two_factor": two_factor.members_with_it(members),
        "invitations": access.invitations(request),
    }
    return render(request, "team/team.html", context)


@require_POST
def revoke_invitation(request: HttpRequest, link_id: UUID) -> HttpResponse:
    invitation = access.invitation(request, link_id)
    links.redeem(invitation)
    described(request, detail=invitation.email)
    messages.success(request, "The invitation no longer works.")
    return redirect("team")


@editing
def membership(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member, admin = access.colleague(request, member_id), access.admin(request)
    successor = None if member.successor == admin else member.successor
    initial = {"role": member.role, "is_active": member.is_active, "successor": successor}
    form = forms.MembershipForm(submitted(request), initial=initial, member=member, admin=admin)
    if form.is_valid():
        chosen = {**form.cleaned_data, "successor": form.cleaned_data["successor"] or admin}
        _describe_change(request, member, chosen)
        services.change_membership(member, **chosen)
        messages.success(request, "The change is saved.")
        return redirect("team")
    context = {"form": form, "member": member, "has_two_factor": two_factor.is_on(member)}
    return render(request, "team/membership.html", context)


@require_POST
def reset_two_factor(request: HttpRequest, member_id: UUID) -> HttpResponse:
    services.reset_two_factor(access.colleague(request, member_id))
    messages.success(request, "They are signed out, and their password alone now lets them in.")
    return redirect("team")


@require_POST
def issue_reset_link(request: HttpRequest, member_id: UUID) -> HttpResponse:
    member = access.colleague(request, member_id)
    if not member.is_active:
        raise Http404
    path = links.for_password_reset(member, by=access.admin(request))
    return _show_link(request, path, member.email, is_invitation=False)


@editing
def clinic_settings(request: HttpRequest) -> HttpResponse:
    # A copy of its own, so that a refused edit does not show in the page's header.
    clinic = Clinic.objects.get(pk=access.admin(request).clinic_id)
    form = forms.ClinicSettingsForm(submitted(request), instance=clinic)
    if form.is_valid():
        form.save()
        messages.success(request, "The settings are saved.")
        return redirect("clinic_settings")
    context = {"form": form, "has_own_models": bool(settings.HEARKEN_MODELS)}
    return render(request, "team/settings.html", context)


@editing
def sign_in_rules(request: HttpRequest) -> HttpResponse:
    admin = access.admin(request)
    clinic = Clinic.objects.get(pk=admin.clinic_id)
    form = forms.SignInRulesForm(submitted(request), instance=clinic, admin=admin)
    if form.is_valid():
        form.save()
        messages.success(request, "The rules for signing in are saved.")
        return redirect("clinic_settings")
    return render(request, "team/sign_in_rules.html", {"form": form})


def _describe_change(request: HttpRequest, member: User, chosen: dict[str, Any]) -> None:
    role = f"{member.role} to {chosen['role']}" if member.role != chosen["role"] else ""
    if member.is_active != chosen["is_active"]:
        deed = "removing a member" if member.is_active else "letting a member back in"
        described(request, what=f"the team, by {deed}", detail=role)
    elif role:
        described(request, what="a member's role", detail=role)
    elif member.can_take_work or member.successor == chosen["successor"]:
        unchanged(request)


def _show_link(request: HttpRequest, path: str, email: str, *, is_invitation: bool) -> HttpResponse:
    accepted(request)
    context = {
        "url": address(request, path),
        "email": email,
        "is_invitation": is_invitation,
        "days": (links.INVITATION_LIFETIME if is_invitation else links.LIFETIME).days,
        "is_local": not settings.HEARKEN_URL,
    }
    return render(request, "team/link.html", context)

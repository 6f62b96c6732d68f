"""A member's own two-factor sign-in. Each change to it asks for their password."""

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from ml.types import InputError
from webapp.accounts import access, sign_ins, two_factor
from webapp.audit.rules import accepted
from webapp.core.forms import submitted
from webapp.team import forms


@require_GET
def overview(request: HttpRequest) -> HttpResponse:
    member = access.member(request)
    if not two_factor.is_on(member):
        return redirect("set_up_two_factor")
    context = {"codes_left": two_factor.recovery_codes_left(member)}
    return render(request, "team/two_factor.html", context)


def set_up(request: HttpRequest) -> HttpResponse:
    member = access.member(request)
    device = two_factor.unconfirmed_device(member)
    form = forms.TwoFactorForm(submitted(request), request=request)
    if form.is_valid():
        try:
            codes = two_factor.confirm(device, form.cleaned_data["code"])
        except InputError as refusal:
            form.add_error("code", str(refusal))
        else:
            # Their other sign-ins have ended, and this one goes on.
            sign_ins.begin(request)
            return _show_codes(request, codes)
    picture = segno.make(device.config_url, error="m")
    context = {
        "form": form,
        "picture": picture.svg_inline(scale=4, light="#fff"),
        "key": two_factor.key_to_type(device),
        "is_on": two_factor.is_on(member),
    }
    return render(request, "team/set_up_two_factor.html", context)


def renew_recovery_codes(request: HttpRequest) -> HttpResponse:
    member = access.member(request)
    if not two_factor.is_on(member):
        return redirect("set_up_two_factor")
    form = forms.OwnPasswordForm(submitted(request), request=request)
    if form.is_valid():
        return _show_codes(request, two_factor.renew_recovery_codes(member))
    return render(request, "team/renew_recovery_codes.html", {"form": form})


def switch_off(request: HttpRequest) -> HttpResponse:
    member = access.member(request)
    form = forms.OwnPasswordForm(submitted(request), request=request)
    if form.is_valid() and not member.clinic.requires_two_factor:
        two_factor.switch_off(member)
        messages.success(request, "Two-factor sign-in is off.")
        return redirect("home")
    return render(request, "team/switch_off_two_factor.html", {"form": form})


def _show_codes(request: HttpRequest, codes: list[str]) -> HttpResponse:
    accepted(request)
    return render(request, "team/recovery_codes.html", {"codes": codes})

"""The ways in: signing in, and the one-time links."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from ml.types import InputError
from webapp.accounts import links, services, two_factor
from webapp.accounts.models import Clinic, Purpose, User
from webapp.audit.rules import about, described
from webapp.audit.sign_ins import note_refusal
from webapp.core import mail
from webapp.core.forms import submitted
from webapp.team import forms, pending_sign_in, reset_email


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, User):
        return redirect(_start_page(request.user))
    if Clinic.objects.exists():
        return redirect("sign_in")
    return render(request, "team/not_set_up.html")


def _start_page(member: User) -> str:
    """Until the clinic has somebody, the empty list of sessions says how to begin."""
    if not member.clinic.patients.exists():
        return "history"
    return "inbox" if member.is_clinical else "patients"


class SignIn(auth_views.LoginView):
    template_name = "team/sign_in.html"
    form_class = forms.SignInForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not Clinic.objects.exists():
            return redirect("home")
        return super().get(request, *args, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        if not two_factor.is_on(form.get_user()):
            return super().form_valid(form)
        pending_sign_in.remember(self.request, form.get_user(), self.get_success_url())
        return redirect("sign_in_code")


@login_not_required
def sign_in_code(request: HttpRequest) -> HttpResponse:
    if not (waiting := pending_sign_in.recall(request)):
        return redirect("sign_in")
    member, form = waiting.member, forms.CodeForm(submitted(request))
    if form.is_valid():
        code = form.cleaned_data["code"]
        try:
            two_factor.check(member, code)
        except InputError as refusal:
            note_refusal(member, "sign-in at the second step")
            form.add_error("code", str(refusal))
        else:
            pending_sign_in.forget(request)
            # After a recovery code, the page that says how many are left.
            then = "two_factor" if two_factor.is_recovery_code(code) else waiting.destination
            return _enter(request, member, then)
    return render(request, "team/sign_in_code.html", {"form": form})


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "team/change_password.html"
    form_class = forms.PasswordChangeForm
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}


@login_not_required
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token, Purpose.FIRST_CLINIC, Purpose.FURTHER_CLINIC)
    if link is None:
        return _dead_link(request)
    account = forms.AccountForm(submitted(request))
    # The model set has terms, so it is chosen and never defaulted.
    clinic = forms.NewClinicForm(submitted(request), prefix="clinic", initial={"model_set": None})
    if account.is_valid() and clinic.is_valid():
        admin = services.found_clinic(link, clinic.instance, **account.cleaned_data)
        return _enter(request, admin)
    return render(request, "team/set_up.html", {"account": account, "clinic": clinic})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token, Purpose.INVITATION)
    if link is None:
        return _dead_link(request)
    form = forms.AccountForm(submitted(request), initial={"email": link.email})
    form.fields["email"].disabled = True
    if form.is_valid():
        member = services.accept_invitation(link, **form.cleaned_data)
        about(request, member)
        described(request, detail=f"{member.email}, as {member.role}")
        return _enter(request, member)
    return render(request, "team/join.html", {"form": form, "link": link})


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    form = forms.ForgotPasswordForm(submitted(request)) if mail.is_set_up() else None
    if form and form.is_valid():
        reset_email.email_link(request, form.cleaned_data["email"])
        messages.success(request, "If that address has an account, a link is on its way to it.")
        return redirect("sign_in")
    return render(request, "team/forgot_password.html", {"form": form})


@login_not_required
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(token, Purpose.PASSWORD_RESET)
    if link is None:
        return _dead_link(request)
    form = forms.NewPasswordForm(submitted(request))
    if form.is_valid():
        assert link.member
        about(request, link.member)
        services.reset_password(link, form.cleaned_data["password"])
        messages.success(request, "Your password is changed. Sign in with the new one.")
        return redirect("sign_in")
    return render(request, "team/reset_password.html", {"form": form, "link": link})


def _enter(request: HttpRequest, user: User, then: str = "home") -> HttpResponse:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(then)


def _dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "team/dead_link.html", status=404)

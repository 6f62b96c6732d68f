"""What a page asks about its sign-in, and the way back in once that is locked."""

from typing import Any

from django.contrib.auth.views import RedirectURLMixin
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.generic import FormView

from webapp.accounts import access, sign_ins
from webapp.team import forms


def activity(request: HttpRequest) -> HttpResponse:
    """A get asks how long is left. A post says that the member is there, and unlocks nothing."""
    member = access.member(request)
    left = sign_ins.seconds_until_locked(request, member)
    is_there = request.method == "POST" and left > 0
    seconds = member.clinic.idle_seconds if is_there else left
    response = JsonResponse({"member": member.pk, "seconds_left": seconds})
    if is_there:
        sign_ins.note_activity(request, response)
    return response


class Unlock(RedirectURLMixin, FormView):
    """The prompt that covers a page asks for JSON, so that the page stays as it is."""

    template_name = "team/unlock.html"
    form_class = forms.OwnPasswordForm
    next_page = "home"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if sign_ins.seconds_until_locked(request, access.member(request)):
            return redirect(self.get_success_url())
        return super().get(request, *args, **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}

    def form_valid(self, form: forms.OwnPasswordForm) -> HttpResponse:
        is_page = self.request.accepts("text/html")
        response = super().form_valid(form) if is_page else JsonResponse({"error": ""})
        sign_ins.note_activity(self.request, response)
        return response

    def form_invalid(self, form: forms.OwnPasswordForm) -> HttpResponse:
        if self.request.accepts("text/html"):
            return super().form_invalid(form)
        return JsonResponse({"error": form.errors["password"][0]}, status=422)

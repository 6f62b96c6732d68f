"""The pages about the API: a member's tokens, and the reference."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from webapp.accounts.access import member
from webapp.api import access, document, reference, service, tokens
from webapp.api.forms import TokenForm
from webapp.audit.rules import about, accepted
from webapp.core.forms import submitted


def token_list(request: HttpRequest) -> HttpResponse:
    form = TokenForm(submitted(request))
    if form.is_valid():
        accepted(request)
        secret = tokens.issue(member(request), **form.cleaned_data)
        return render(request, "api/new_token.html", {"secret": secret})
    context = {"form": form, "tokens": access.manageable_tokens(request)}
    return render(request, "api/tokens.html", context)


@require_POST
def revoke_token(request: HttpRequest, api_token_id: UUID) -> HttpResponse:
    token = access.token_to_revoke(request, api_token_id)
    about(request, token.member)
    token.delete()
    messages.success(request, "The token no longer works.")
    return redirect("api_tokens")


@login_not_required
@require_GET
def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document.openapi())


@login_not_required
@require_GET
def reference_page(request: HttpRequest) -> HttpResponse:
    described = document.openapi()
    context = {
        "operations": reference.operations(described),
        "shapes": reference.shapes(described),
        "calls_a_minute": service.CALLS_A_MINUTE,
    }
    return render(request, "api/reference.html", context)

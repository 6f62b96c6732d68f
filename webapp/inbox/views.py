from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.accounts.access import clinician
from webapp.inbox import waiting


def to_do(request: HttpRequest) -> HttpResponse:
    return render(request, "inbox/to_do.html", {"piles": waiting.piles_of(clinician(request))})

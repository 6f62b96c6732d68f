"""Whoever holds a live link's token may use that link, and nothing else."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.portal import links

View = Callable[..., HttpResponse]


def by_link(candidates: Callable[[], QuerySet[Any]]) -> Callable[[View], View]:
    """Gives the view its link in place of the URL's `token`, and the clinic's conventions."""

    def decorate(view: View) -> View:
        @login_not_required
        @wraps(view)
        def opened(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
            link = links.find(candidates(), token)
            if link is None:
                return render(request, "portal/dead_link.html", status=404)
            with link.clinic.conventions():
                return view(request, link, **arguments)

        return opened

    return decorate

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from webapp.accounts.access import admin
from webapp.audit import access, reading
from webapp.audit.forms import TrailFilter
from webapp.core.downloads import streamed
from webapp.core.paging import page_of_many


@require_GET
def trail(request: HttpRequest) -> HttpResponse:
    form = TrailFilter(request.GET, clinic=admin(request).clinic)
    page = page_of_many(form.narrow(access.entries(request)).select_related("by"), request)
    context = {"form": form, "page": page, "lines": reading.lines_of(list(page))}
    return render(request, "audit/trail.html", context)


@require_GET
def trail_csv(request: HttpRequest) -> StreamingHttpResponse:
    form = TrailFilter(request.GET, clinic=admin(request).clinic)
    content = reading.as_csv(form.narrow(access.entries(request)))
    return streamed(content, "text/csv; charset=utf-8", "hearken-audit-trail.csv")

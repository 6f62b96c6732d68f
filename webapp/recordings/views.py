from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.audio.container import MAX_HOURS
from ml.reading.passages import PASSAGES
from webapp.accounts.access import clinician
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.privacy.consent import REFUSED, has_refused_recording
from webapp.recordings import access, services
from webapp.recordings.forms import PASSAGES_BY_SLUG, SampleForm
from webapp.recordings.models import Sample


def add_sample(request: HttpRequest, session_id: UUID) -> HttpResponse:
    """The upload script asks for JSON, so that a refusal leaves the page and its file in place."""
    session = access.session_to_add_to(request, session_id)
    form = SampleForm(submitted(request), request.FILES or None, clinic=session.patient.clinic)
    wants_json = not request.accepts("text/html")
    if form.is_bound and has_refused_recording(session.patient):
        form.add_error("file", REFUSED)
    if form.is_valid():
        sample = form.describe(Sample(session=session, added_by=clinician(request)))
        about(request, services.add_sample(sample, form.content))
        return JsonResponse({"url": sample.get_absolute_url()}) if wants_json else redirect(sample)
    if wants_json:
        earlier = form.earlier and form.earlier.get_absolute_url()
        return JsonResponse({"errors": form.errors, "earlier": earlier}, status=422)
    context = {"form": form, "session": session, "patient": session.patient, "max_hours": MAX_HOURS}
    return render(request, "recordings/add_sample.html", context)


@require_POST
def load_demo(request: HttpRequest) -> HttpResponse:
    return redirect(services.demo_sample(by=clinician(request)))


def passages(request: HttpRequest) -> HttpResponse:
    return render(request, "recordings/passages.html", {"passages": PASSAGES})


def passage(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in PASSAGES_BY_SLUG:
        raise Http404
    return render(request, "recordings/passage.html", {"passage": PASSAGES_BY_SLUG[slug]})

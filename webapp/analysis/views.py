from dataclasses import asdict
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from ml.audio.playback import PLAYBACK_TYPE
from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.analysis import access, adding, video
from webapp.analysis.demo import demo_sample
from webapp.analysis.preview import preview_of
from webapp.audit.rules import about, unchanged
from webapp.core.forms import submitted
from webapp.core.ranges import ranged_response
from webapp.jobs import progress
from webapp.patients.consent import REFUSED, has_refused_recording
from webapp.patients.models import Patient, PatientSession
from webapp.recordings import access as recordings
from webapp.recordings.forms import PreviewForm, SampleForm
from webapp.recordings.models import Sample
from webapp.video import copies


def status(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    job = recordings.sample(request, sample_id).job
    if job.has_ended:
        return JsonResponse({"ended": True})
    return JsonResponse({"ended": False, **asdict(progress.of_job(job))})


@require_POST
def retry(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    adding.retry(sample)
    return redirect(sample)


@require_POST
def cancel(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    adding.cancel_analysis(sample)
    return redirect(sample)


def audio(request: HttpRequest, sample_id: UUID) -> HttpResponseBase:
    draft = access.draft_with_audio(request, sample_id)
    return ranged_response(request, draft.playback, PLAYBACK_TYPE)


def peaks(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    draft = access.draft_with_audio(request, sample_id)
    return HttpResponse(bytes(draft.peaks), content_type="application/octet-stream")


def picture(request: HttpRequest, sample_id: UUID) -> HttpResponseBase:
    draft = access.draft_with_video(request, sample_id)
    return video.response(request, draft.sample, draft)


def video_state(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    draft = access.draft_with_video(request, sample_id)
    return JsonResponse(video.state_of(draft.sample, draft).as_data())


@require_POST
def copy_video(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.draft_with_video(request, sample_id).sample
    if not copies.ask(sample, must_encode=True):
        unchanged(request)
    return redirect(sample)


def add_sample(request: HttpRequest, session_id: UUID) -> HttpResponse:
    return _upload_page(request, recordings.session_to_add_to(request, session_id))


def add_people(request: HttpRequest) -> HttpResponse:
    """Each file is another person's, as in a study, so each gets a patient and a session."""
    user = clinician(request)
    patient = Patient(clinic=user.clinic, clinician=user)
    session = PatientSession(patient=patient, date=timezone.localdate(), clinician=user)
    return _upload_page(request, session, is_new=True)


def _upload_page(
    request: HttpRequest, session: PatientSession, *, is_new: bool = False
) -> HttpResponse:
    """The upload script asks for JSON, so that a refusal leaves the page and its file in place."""
    form = SampleForm(
        submitted(request),
        request.FILES or None,
        user=clinician(request),
        patient_name=session.patient.name,
    )
    wants_json = not request.accepts("text/html")
    if is_new:
        form.fields["file"].required = True
        form.fields["place"].initial = ""
    elif form.is_bound and has_refused_recording(session.patient):
        form.add_error("file", REFUSED)
    unsaved = Sample(session=session, added_by=clinician(request))
    if sample := adding.add_from_form(unsaved, form):
        about(request, sample)
        return JsonResponse({"url": sample.get_absolute_url()}) if wants_json else redirect(sample)
    if wants_json:
        earlier = form.earlier and form.earlier.get_absolute_url()
        return JsonResponse({"errors": form.errors, "earlier": earlier}, status=422)
    context = {"form": form, "session": session, "patient": session.patient}
    return render(request, f"recordings/{'add_people' if is_new else 'add_sample'}.html", context)


@require_POST
def preview_transcript(request: HttpRequest, session_id: UUID | None = None) -> HttpResponse:
    """A part of the upload page. Nothing is stored."""
    patient = Patient(clinic=clinician(request).clinic)
    if session_id:
        patient = recordings.session_to_add_to(request, session_id).patient
    form, context = PreviewForm(request.POST, request.FILES), dict[str, object]()
    try:
        if form.is_valid() and (transcript := form.transcript()):
            given = form.cleaned_data
            context["preview"] = preview_of(
                transcript, patient, given["patient_code"], given["verbatim"]
            )
            context["has_recording"] = given["has_recording"]
    except InputError as refusal:
        context["problem"] = str(refusal)
    return render(request, "recordings/parts/preview.html", context)


@require_POST
def load_demo(request: HttpRequest) -> HttpResponse:
    return redirect(demo_sample(by=clinician(request)))

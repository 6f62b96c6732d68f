from dataclasses import asdict
from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from ml.audio.container import MAX_HOURS
from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.audit.rules import about, unchanged
from webapp.live import access, following, forms, receiving, tapping
from webapp.live.activities import ACTIVITIES
from webapp.live.models import LiveRecording
from webapp.patients.consent import REFUSED, has_refused_recording
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.access import session_to_add_to
from webapp.recordings.models import Sample, Task

# A page opened later than this after Record was pressed does not switch the microphone on itself.
STARTS_WITHIN = timedelta(seconds=30)


@require_POST
def record_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    return _begin(request, access.patient_to_record(request, patient_id))


@require_POST
def record_in_session(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = session_to_add_to(request, session_id)
    return _begin(request, session.patient, session)


def recorder(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    """Still shown once it has become a sample, since the browser may hold sound that never came."""
    recording = access.recording(request, recording_id)
    sample = recording.sample
    patient = sample.session.patient if sample else recording.patient
    is_own, is_refused = recording.clinician == request.user, has_refused_recording(patient)
    may_start = is_own and not (recording.received or is_refused)
    context = {
        "recording": recording,
        "patient": patient,
        "activities": ACTIVITIES,
        "is_own": is_own,
        "refusal": REFUSED if is_refused else "",
        "may_start": may_start,
        "starts_now": may_start and timezone.now() - recording.created_at < STARTS_WITHIN,
        "max_hours": MAX_HOURS,
        "part_bytes": forms.PART_BYTES,
    }
    return render(request, "live/recorder.html", context)


@require_POST
def deliver(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    """The server's side of `static/js/live/stream.js`."""
    recording = access.own_recording(request, recording_id)
    form = forms.DeliveryForm(request.POST, request.FILES)
    if not form.is_valid():
        return JsonResponse({"problem": "This is not sound that can be added."}, status=422)
    try:
        receiving.receive(recording, form.delivery)
        if form.cleaned_data["size"] == recording.received:
            sample = receiving.finish(recording)
            return JsonResponse({"received": recording.received, "url": sample.get_absolute_url()})
    except InputError as refusal:
        return JsonResponse({"problem": str(refusal)}, status=409)
    # The trail has the recording's start and its end.
    unchanged(request)
    count = following.count_so_far(recording)
    return JsonResponse({"received": recording.received, "count": count and asdict(count)})


@require_POST
def finish(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = access.recording(request, recording_id)
    try:
        sample = receiving.finish(recording)
    except InputError as refusal:
        return _refused(request, refusal, recording)
    if "go_on" not in request.POST:
        return redirect(sample)
    session = sample.session
    return _begin(request, session.patient, session, recording.activity_name)


@require_POST
def discard(request: HttpRequest, recording_id: UUID) -> HttpResponse:
    recording = access.recording(request, recording_id)
    try:
        receiving.discard(recording)
    except InputError as refusal:
        return _refused(request, refusal, recording)
    assert recording.patient
    about(request, recording.patient)
    messages.success(request, "The recording is discarded.")
    return redirect(recording.patient)


@require_POST
def count_only_taps(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.tapped_sample(request, sample_id)
    try:
        tapping.count_only_taps(sample, seen=request.POST.get("seen", ""), by=clinician(request))
    except InputError as refusal:
        return _refused(request, refusal, sample)
    return redirect(sample)


def _begin(
    request: HttpRequest,
    patient: Patient,
    session: PatientSession | None = None,
    activity_name: str = Task.CONVERSATION,
) -> HttpResponse:
    try:
        return redirect(receiving.begin(patient, session, activity_name, by=clinician(request)))
    except InputError as refusal:
        return _refused(request, refusal, patient)


def _refused(
    request: HttpRequest, why: InputError, to: Patient | LiveRecording | Sample
) -> HttpResponse:
    messages.error(request, str(why))
    return redirect(to)

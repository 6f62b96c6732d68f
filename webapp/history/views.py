"""What a clinician adds to a history by hand: tap counts, severity ratings and notes."""

from uuid import UUID, uuid4

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone

from webapp.accounts.access import clinician
from webapp.history import access, forms, tap_counts
from webapp.history.models import TapCount
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.access import session_to_add_to
from webapp.recordings.models import Task
from webapp.recordings.services import session_on

SPENT = "This count was saved before, and has since been moved or deleted. Press Start again."


def tap_counter(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = session_to_add_to(request, session_id)
    return _tap_counter(request, session.patient, session)


def tap_counter_today(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Saving the count begins today's session, if there is none."""
    return _tap_counter(request, access.real_patient(request, patient_id), None)


def _tap_counter(
    request: HttpRequest, patient: Patient, session: PatientSession | None
) -> HttpResponse:
    if request.method != "POST":
        context = {"session": session, "patient": patient, "tasks": Task, "id": uuid4()}
        return render(request, "history/tap_counter.html", context)
    count = TapCount(counted_by=clinician(request))
    form = forms.TapCountForm(request.POST, instance=count)
    if not form.is_valid():
        problem = " ".join(str(error) for errors in form.errors.values() for error in errors)
        return JsonResponse({"problem": problem}, status=422)
    count.pk = form.cleaned_data["count_id"]
    with transaction.atomic():
        count.session = session or session_on(timezone.localdate(), patient, count.counted_by)
        if not tap_counts.save(count):
            transaction.set_rollback(True)
            return JsonResponse({"problem": SPENT}, status=409)
    return JsonResponse({"url": count.get_absolute_url()})

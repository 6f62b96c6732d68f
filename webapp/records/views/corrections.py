from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.core.paging import page_of
from webapp.history.access import real_patient, real_patients
from webapp.history.models import TapCount
from webapp.patients import queries
from webapp.patients.consent import agreed_after_merge, agreed_uses
from webapp.patients.forms import SearchForm
from webapp.patients.models import Patient
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample
from webapp.records import access, corrections, forms
from webapp.records.deletable_types import name_of
from webapp.records.models import Action
from webapp.review import reanalysis


def find_patient(request: HttpRequest, kind: str, thing_id: UUID) -> HttpResponse:
    thing = access.thing_to_move(request, kind, thing_id)
    about(request, thing)
    return _search(request, real_patients(request), {**_context_of(thing), "kind": kind})


def move(request: HttpRequest, kind: str, thing_id: UUID, patient_id: UUID) -> HttpResponse:
    thing = access.thing_to_move(request, kind, thing_id)
    target = real_patient(request, patient_id)
    about(request, thing, thing.session.patient, target)
    form = forms.MoveForm(submitted(request), thing=thing, patient=target)
    if form.is_valid():
        data, user = form.cleaned_data, clinician(request)
        if data.get("with_session"):
            access.check_may_change(request, thing.session)
            corrections.move_with_session(thing, target, reason=data["reason"], by=user)
        else:
            corrections.move(thing, data["session"], reason=data["reason"], by=user)
        messages.success(request, f"It is now filed under {target.name}.")
        return redirect(thing)
    context = {**_context_of(thing), "kind": kind, "form": form, "target": target}
    return render(request, "records/move.html", context)


def void(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_to_void(request, sample_id)
    form = forms.ReasonForm(submitted(request))
    if form.is_valid():
        corrections.void(sample, reason=form.cleaned_data["reason"], by=clinician(request))
        messages.success(request, "The sample is excluded.")
        return redirect(sample.session)
    return render(request, "records/void.html", {**_context_of(sample), "form": form})


def voided(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.voided_sample(request, sample_id)
    form = forms.ReasonForm(submitted(request))
    if form.is_valid():
        access.check_may_change(request, sample)
        try:
            corrections.reinstate(sample, reason=form.cleaned_data["reason"], by=clinician(request))
        except InputError as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(sample)
    change = sample.changes.filter(action=Action.VOIDED).first()
    return render(
        request, "records/voided.html", {**_context_of(sample), "form": form, "change": change}
    )


@require_POST
def analyse_again(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    if not sample.original:
        messages.error(request, "Its recording has been removed, so it cannot be analysed again.")
        return redirect(sample)
    reanalysis.analyse_again(sample)
    messages.success(request, "It is being analysed again. Edits and signatures stay as they are.")
    return redirect(sample)


def find_duplicate(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = real_patient(request, patient_id)
    others = real_patients(request).exclude(pk=patient.pk)
    return _search(request, others, {"patient": patient})


def merge(request: HttpRequest, patient_id: UUID, duplicate_id: UUID) -> HttpResponse:
    kept, duplicate = (real_patient(request, each) for each in (patient_id, duplicate_id))
    if kept == duplicate:
        raise Http404
    access.check_may_change(request, kept, duplicate)
    form = forms.MergeForm(submitted(request), kept=kept, duplicate=duplicate)
    if form.is_valid():
        corrections.merge(kept, duplicate, by=clinician(request))
        messages.success(request, "The records are merged.")
        return redirect(kept)
    sessions = [kept.sessions.count(), duplicate.sessions.count()]
    context = {
        "form": form,
        "patient": kept,
        "duplicate": duplicate,
        "records": [kept, duplicate, form.result],
        "consents": [*map(agreed_uses, (kept, duplicate)), agreed_after_merge(kept, duplicate)],
        "sessions": [*sessions, sum(sessions)],
    }
    return render(request, "records/merge.html", context)


def _context_of(thing: Sample | TapCount) -> dict[str, object]:
    session = thing.session
    return {"thing": thing, "name": name_of(thing), "session": session, "patient": session.patient}


def _search(
    request: HttpRequest, among: QuerySet[Patient], context: dict[str, object]
) -> HttpResponse:
    form = SearchForm(request.GET)
    found = queries.search(among, form.cleaned_data["q"]) if form.is_valid() else among.none()
    context = {**context, "form": form, "page": page_of(found, request)}
    return render(request, "records/find_patient.html", context)

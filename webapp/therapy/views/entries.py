from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from webapp.accounts.access import clinician
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.core.paging import page_of
from webapp.core.submissions.edits import editing
from webapp.history.access import real_patient
from webapp.history.models import DailyRating, GoalRating, Rater, Topic
from webapp.history.weeks import eve_of
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.services import session_on
from webapp.records.deletable_types import KINDS, patient_of
from webapp.therapy import access, entries
from webapp.therapy.entries import ENTRY_KINDS
from webapp.therapy.week_form import WeekChoice, WeekForm, usual_rater, usual_scale


@require_POST
def start_visit(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = real_patient(request, patient_id)
    return redirect(session_on(timezone.localdate(), patient, clinician(request)))


@editing
def week(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = access.locked(request, real_patient(request, patient_id))
    latest = patient.daily_ratings.exclude(rater=Rater.CLINICIAN).last()
    usual = {
        "last": eve_of(timezone.localdate()),
        "rater": latest.rater if latest else usual_rater(patient),
        "topic": latest.topic if latest else Topic.SEVERITY,
        "scale": usual_scale(patient),
    }
    if request.method == "POST":
        # A page that was left open overnight still means the days that it showed.
        usual["last"] = request.POST.get("last")
    choice = WeekChoice({**usual, **request.GET.dict()})
    context: dict[str, object] = {"patient": patient, "choice": choice}
    if choice.is_valid():
        chosen = choice.cleaned_data
        context["form"] = form = WeekForm(
            submitted(request),
            patient=patient,
            last=chosen["last"],
            scale=chosen["scale"],
            with_row=(Rater(chosen["rater"]), Topic(chosen["topic"])),
        )
        if form.is_valid():
            form.save(by=clinician(request))
            messages.success(request, "The week is saved.")
            if "earlier" in request.POST:
                query = request.GET.copy()
                query["last"] = eve_of(form.week.days[0]).isoformat()
                return redirect(f"{request.path}?{query.urlencode()}")
            return redirect(patient)
    return render(request, "therapy/week.html", context)


def add(request: HttpRequest, patient_id: UUID, kind: str) -> HttpResponse:
    patient = real_patient(request, patient_id)
    model: Any = KINDS[kind].model
    entry = model(patient=patient)
    if isinstance(entry, DailyRating):
        entry.rater, entry.scale = Rater.CLINICIAN, usual_scale(patient) or ""
    return _add(request, patient, kind, entry)


def rate_goal(request: HttpRequest, goal_id: UUID) -> HttpResponse:
    goal = access.entry(request, "goal", goal_id)
    return _add(request, goal.patient, "goal-rating", GoalRating(goal=goal))


def _add(request: HttpRequest, patient: Patient, kind: str, entry: Any) -> HttpResponse:
    visit = _visit_asked_from(request, patient)
    entry.date = visit.date if visit else timezone.localdate()
    entry.added_by = clinician(request)
    form = ENTRY_KINDS[kind].form(submitted(request), instance=entry)
    if form.is_valid():
        form.save()
        messages.success(request, f"The {ENTRY_KINDS[kind].noun} is saved.")
        return redirect(request.get_full_path() if "another" in request.POST else visit or patient)
    return _form_page(request, patient, kind, form, is_new=True)


def _visit_asked_from(request: HttpRequest, patient: Patient) -> PatientSession | None:
    try:
        return patient.sessions.filter(pk=UUID(request.GET.get("visit", ""))).first()
    except ValueError:
        return None


@editing
def correct(request: HttpRequest, kind: str, entry_id: UUID) -> HttpResponse:
    entry = access.entry(request, kind, entry_id)
    about(request, entry)
    patient = access.locked(request, patient_of(entry))
    form = ENTRY_KINDS[kind].form(submitted(request), instance=entry)
    if form.is_valid():
        entries.correct(form, by=clinician(request))
        messages.success(request, f"The {ENTRY_KINDS[kind].noun} is saved.")
        return redirect(patient)
    return _form_page(request, patient, kind, form, is_new=False)


def _form_page(
    request: HttpRequest, patient: Patient, kind: str, form: Any, *, is_new: bool
) -> HttpResponse:
    context = {"patient": patient, "kind": kind, "form": form, "is_new": is_new}
    if kind == "score":
        context["lacks_questionnaires"] = not form.fields["questionnaire"].queryset.exists()
    return render(request, "therapy/entry.html", context | {"noun": ENTRY_KINDS[kind].noun})


def entry_list(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = real_patient(request, patient_id)
    held = {k: v.plural for k, v in ENTRY_KINDS.items() if entries.entries_of(patient, k).exists()}
    asked = request.GET.get("kind", "")
    kind = asked if asked in held else next(iter(held), "rating")
    page = page_of(entries.entries_of(patient, kind), request)
    context = {"patient": patient, "kinds": held, "kind": kind, "page": page}
    return render(request, "therapy/entries.html", context | {"lines": map(entries.line_of, page)})

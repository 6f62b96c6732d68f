from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.core import locks
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.history.models import Questionnaire, Score
from webapp.patients.models import Patient, Programme
from webapp.therapy import access
from webapp.therapy.settings_forms import ProgrammeForm, QuestionnaireForm


def overview(request: HttpRequest) -> HttpResponse:
    clinic = access.clinic_to_set_up(request)
    context = {
        "programmes": clinic.programmes.select_related("criteria"),
        "questionnaires": clinic.questionnaires.all(),
    }
    return render(request, "therapy/settings.html", context)


@editing
def add_programme(request: HttpRequest) -> HttpResponse:
    return _edit(request, Programme(clinic=access.clinic_to_set_up(request)))


@editing
def edit_programme(request: HttpRequest, programme_id: UUID) -> HttpResponse:
    return _edit(request, access.programme(request, programme_id))


@editing
def add_questionnaire(request: HttpRequest) -> HttpResponse:
    return _edit(request, Questionnaire(clinic=access.clinic_to_set_up(request)))


@editing
def edit_questionnaire(request: HttpRequest, questionnaire_id: UUID) -> HttpResponse:
    return _edit(request, access.questionnaire(request, questionnaire_id))


def _edit(request: HttpRequest, record: Programme | Questionnaire) -> HttpResponse:
    if request.method == "POST":
        # Two people may give the same name at once.
        locks.hold(f"therapy settings {record.clinic_id}")
    is_new = record._state.adding
    can_remove = not (is_new or _is_in_use(record))
    if "remove" in request.POST:
        if can_remove:
            record.delete()
            messages.success(request, f"{record.name} is removed.")
        else:
            messages.error(request, f"{record.name} is in use, so it stays.")
        return redirect("therapy_settings")
    form_class = ProgrammeForm if isinstance(record, Programme) else QuestionnaireForm
    form = form_class(submitted(request), instance=record)
    if form.is_valid():
        form.save()
        messages.success(request, f"{record.name} is saved.")
        return redirect("therapy_settings")
    noun = record._meta.model_name
    context = {"form": form, "noun": noun, "is_new": is_new, "can_remove": can_remove}
    return render(request, "therapy/setting.html", context)


def _is_in_use(record: Programme | Questionnaire) -> bool:
    if isinstance(record, Programme):
        return Patient.everything.filter(programme=record).exists()
    return Score.everything.filter(questionnaire=record).exists()

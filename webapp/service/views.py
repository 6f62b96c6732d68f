from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from ml.formats.exports import FORMATS
from webapp.accounts.access import lead
from webapp.audit.rules import about
from webapp.core.downloads import download
from webapp.patients import care
from webapp.service import access, caseloads, outcomes, snapshots, spreadsheets, waits
from webapp.service.forms import OutcomeFilter

OVERDUE_SHOWN = 10


@require_GET
def overview(request: HttpRequest) -> HttpResponse:
    patients = access.real_patients(request)
    overdue = patients.filter(care.overdue()).order_by("due_on").prefetch_related("clinician")
    context = {
        "bands": waits.by_priority(patients),
        "columns": caseloads.COLUMNS.values(),
        "caseloads": caseloads.of(patients, lead(request).clinic),
        "overdue": overdue[:OVERDUE_SHOWN],
    }
    return render(request, "service/overview.html", context)


@require_GET
def outcome_tables(request: HttpRequest) -> HttpResponse:
    form, user = OutcomeFilter(request.GET), lead(request)
    shown = None if "now" in request.GET else snapshots.latest(form, user)
    shown = shown or snapshots.worked_out(access.real_patients(request), form, user)
    context = {
        "form": form,
        "tables": shown.tables,
        "count": shown.patient_count,
        "taken_at": shown.taken_at,
    }
    return render(request, "service/outcomes.html", context)


@require_GET
def caseloads_csv(request: HttpRequest) -> HttpResponse:
    patients = access.real_patients(request).select_related("clinician", "programme")
    about(request, *patients)
    content = spreadsheets.caseloads(patients, waits.ended_waits(patients))
    return download(content, FORMATS["csv"].media_type, "hearken-caseloads.csv")


@require_GET
def outcomes_csv(request: HttpRequest) -> HttpResponse:
    patients = OutcomeFilter(request.GET).applied_to(access.real_patients(request))
    found = outcomes.of(patients, lead(request))
    ids = {each.patient_id for each in found}
    named = [each for each in patients.select_related("clinician", "programme") if each.pk in ids]
    about(request, *named)
    content = spreadsheets.outcomes(named, found)
    return download(content, FORMATS["csv"].media_type, "hearken-outcomes.csv")

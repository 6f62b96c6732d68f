from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from webapp.accounts.access import clinician
from webapp.charts import comparison, series
from webapp.charts.forms import CompareForm
from webapp.history import access
from webapp.history.models import Topic


def compare(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """Unless others are chosen, the first and last sessions that have a result.

    Therapy that runs on ratings has fewer than two of those, and still ends in a discharge report.
    """
    patient, user = access.patient(request, patient_id), clinician(request)
    measured = series.measured_sessions(patient, user)
    if len(measured) < 2:
        every = list(patient.sessions.reverse().values_list("pk", flat=True))
        measured = every[every.index(measured[0]) :] if measured not in ([], every[-1:]) else every
    context: dict[str, object] = {"patient": patient}
    if len(measured) > 1:
        chosen = {"first": measured[0], "last": measured[-1], **request.GET.dict()}
        context["form"] = form = CompareForm(chosen, patient=patient)
        if form.is_valid():
            sessions = sorted(form.cleaned_data.values(), key=lambda s: (s.date, s.created_at))
            first, last = sessions
            with_drafts = request.GET.get("drafts") == "1"
            found = comparison.compare(first, last, viewer=user, with_drafts=with_drafts)
            context |= {
                "first": first,
                "last": last,
                "sessions": sessions,
                "pairs": found.pairs,
                "optional_drafts": found.optional_drafts,
                "with_drafts": with_drafts,
                "ratings": patient.daily_ratings.filter(
                    topic=Topic.SEVERITY, date__in=(first.date, last.date)
                ),
                "notes": patient.chart_notes.filter(date__range=(first.date, last.date)),
            }
    return render(request, "charts/compare.html", context)

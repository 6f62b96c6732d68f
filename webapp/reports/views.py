"""Files are named by date and task, never for the patient: a downloads folder is not private."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from ml.formats.exports import FORMATS
from ml.formats.textgrid import has_times
from ml.report.case_note import case_note
from ml.report.content import Report
from ml.report.pdf import write_pdf
from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.audit.rules import about
from webapp.core.downloads import download, streamed
from webapp.recordings import access as recordings
from webapp.reports import access, building, data_files, research, training
from webapp.review.result import result_of

NOTHING_YET = "There is no result to report yet."


@require_GET
def sample_exports(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    if not (report := building.sample_report(sample, _asked(request))):
        return redirect(sample)
    context = {"sample": sample, "has_times": has_times(report.samples[0].analysis)}
    return _page_or_pdf(request, report, context | {"session": sample.session})


@require_GET
def session_exports(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = access.session(request, session_id)
    if not (report := building.session_report(session, _asked(request))):
        messages.info(request, NOTHING_YET)
        return redirect(session)
    return _page_or_pdf(request, report, {"session": session})


@require_GET
def discharge_exports(request: HttpRequest, session_id: UUID, later_id: UUID) -> HttpResponse:
    first, last = sorted(
        (access.session(request, session_id), access.session(request, later_id)),
        key=lambda session: (session.date, session.created_at),
    )
    if first.patient != last.patient or first == last:
        raise Http404
    if not (report := building.discharge_report(first, last, _asked(request))):
        messages.info(request, NOTHING_YET)
        return redirect(last.patient)
    return _page_or_pdf(request, report, {"first": first, "session": last})


def _asked(request: HttpRequest) -> building.ReportOptions:
    wishes = request.GET
    return building.ReportOptions(
        clinician(request), wishes.get("transcript") == "1", wishes.get("drafts") == "1"
    )


def _page_or_pdf(request: HttpRequest, report: Report, context: dict) -> HttpResponse:
    session = context["session"]
    if "pdf" in request.GET:
        subject = context.get("sample", session)
        kind = "discharge" if "first" in context else "report"
        status = "signed" if report.is_signed else "draft"
        name = f"hearken-{kind}-{session.date}-{subject.pk.hex[:6]}-{status}.pdf"
        return download(write_pdf(report), "application/pdf", name)
    context |= {"report": report, "patient": session.patient, "note": case_note(report)}
    return render(request, "reports/exports.html", context)


@require_GET
def sample_data(request: HttpRequest, sample_id: UUID, format_name: str) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    if not (found := result_of(sample, clinician(request))):
        return redirect(sample)
    try:
        return data_files.download_of(sample, found, format_name)
    except InputError as error:
        messages.info(request, str(error))
        return redirect("sample_exports", sample.pk)


@require_GET
def clinic_exports(request: HttpRequest) -> HttpResponse:
    context = {
        "patients": access.real_patients(request).count(),
        "for_research": access.research_patients(request).count(),
        "for_training": access.training_patients(request).count(),
        "recordings": training.signed_recordings(access.training_patients(request)).count(),
    }
    return render(request, "reports/clinic.html", context)


@require_GET
def research_csv(request: HttpRequest) -> StreamingHttpResponse:
    patients, asked = access.research_patients(request), _asked(request)
    about(request, *patients)
    content = research.measures_csv(patients, asked.viewer, with_drafts=asked.with_drafts)
    return streamed(content, FORMATS["csv"].media_type, "hearken-measures.csv")


@require_GET
def training_zip(request: HttpRequest) -> StreamingHttpResponse:
    patients = access.training_patients(request)
    about(request, *patients)
    content = training.training_zip(patients, clinician(request))
    return streamed(content, "application/zip", f"{training.FOLDER}.zip")

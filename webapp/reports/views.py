"""Files are named by date and task, never for the patient: a downloads folder is not private."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from ml.formats.exports import FORMATS
from ml.formats.textgrid import has_times
from ml.report import word
from ml.report.pdf import write_pdf
from ml.report.readers import Reader
from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.assessment import access as assessments
from webapp.assessment import versions
from webapp.assessment.preview import preview
from webapp.audit.rules import about
from webapp.core.downloads import download, streamed
from webapp.recordings import access as recordings
from webapp.reports import (
    access,
    added_files,
    building,
    data_files,
    health_record,
    research,
    training,
)
from webapp.reports.forms import DayForm, DownloadForm
from webapp.review.result import result_of
from webapp.review.status import STILL_RATING, listed

NOTHING_YET = "There is no result to report yet."
# By the name of the button that asks for it.
WRITERS = {"pdf": (write_pdf, "application/pdf"), "docx": (word.write_docx, word.MEDIA_TYPE)}


@require_GET
def sample_exports(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = recordings.sample(request, sample_id)
    if not (chosen := building.on_sample(sample, clinician(request))):
        return redirect(sample)
    context = {"sample": sample, "has_times": has_times(chosen.results[0].analysis)}
    return _page_or_file(request, chosen, context)


@require_GET
def session_exports(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session, viewer = assessments.session(request, session_id), clinician(request)
    signed = versions.versions_of(session).defer("stored_report")
    if asked := request.GET.get("version"):
        version = next((each for each in signed if str(each.version) == asked), None)
        if version is None:
            raise Http404
        return _page_or_file(request, building.on_version(version, viewer), {"versions": signed})
    if not (chosen := building.on_session(session, viewer, as_draft=_wants_drafts(request))):
        messages.info(request, NOTHING_YET)
        return redirect(session)
    return _page_or_file(request, chosen, {"versions": signed})


@require_GET
def session_fhir(request: HttpRequest, session_id: UUID) -> HttpResponse:
    session = assessments.session(request, session_id)
    if not (signed := versions.standing(session)):
        messages.info(request, "Only a signed assessment is given as FHIR.")
        return redirect(session)
    return health_record.fhir_download(signed, clinician(request))


@require_GET
def discharge_exports(request: HttpRequest, session_id: UUID, later_id: UUID) -> HttpResponse:
    first, last = sorted(
        (assessments.session(request, session_id), assessments.session(request, later_id)),
        key=lambda session: (session.date, session.created_at),
    )
    if first.patient != last.patient or first == last:
        raise Http404
    chosen = building.on_discharge(first, last, clinician(request), as_draft=_wants_drafts(request))
    if not chosen:
        messages.info(request, NOTHING_YET)
        return redirect(last.patient)
    return _page_or_file(request, chosen, {"first": first})


def _wants_drafts(request: HttpRequest) -> bool:
    return request.GET.get("drafts") == "1"


def _page_or_file(request: HttpRequest, chosen: building.Chosen, context: dict) -> HttpResponse:
    session, report = chosen.session, chosen.report
    suffix = next((each for each in WRITERS if each in request.GET), None)
    form = DownloadForm(request.GET if suffix else None)
    if suffix and form.is_valid():
        reader, with_transcript = form.cleaned_data["reader"], form.cleaned_data["transcript"]
        if reader is Reader.COLLEAGUE and building.charts_blind_work(chosen, clinician(request)):
            messages.error(request, STILL_RATING)
            return redirect(request.path)
        document = building.document_of(
            chosen, clinician(request), reader, with_transcript=with_transcript
        )
        subject = context.get("sample", session)
        kind = "discharge" if "first" in context else "report"
        status = "signed" if report.is_signed else "draft"
        name = f"hearken-{kind}-{session.date}-{subject.pk.hex[:6]}-{reader}-{status}.{suffix}"
        write, media_type = WRITERS[suffix]
        return download(write(document), media_type, name)
    standing = chosen.signed
    # Only a version that was asked for by its number can be another.
    if "version" in request.GET and standing != versions.standing(session):
        standing = None
    context |= {
        "session": session,
        "patient": session.patient,
        "report": report,
        "signed": chosen.signed,
        "stands": bool(standing),
        "has_newer_draft": standing and versions.has_newer_draft(standing),
        "form": form,
        "preview": preview(report),
        "note": health_record.soap_note(report).text,
    }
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
    patients = access.research_patients(request)
    about(request, *patients)
    content = research.measures_csv(
        patients, clinician(request), with_drafts=_wants_drafts(request)
    )
    return streamed(content, FORMATS["csv"].media_type, "hearken-measures.csv")


@require_GET
def added_files_csv(request: HttpRequest) -> HttpResponseBase:
    viewer, form = clinician(request), DayForm(request.GET)
    day = form.cleaned_data["day"] if form.is_valid() else None
    if not (samples := day and list(listed(access.files_added_on(request, day)))):
        messages.info(request, "You added no files on that day.")
        return redirect("add_people")
    about(request, *{sample.session.patient for sample in samples})
    content = added_files.table_csv(samples, viewer)
    return streamed(content, FORMATS["csv"].media_type, f"hearken-files-{day}.csv")


@require_GET
def training_zip(request: HttpRequest) -> StreamingHttpResponse:
    patients = access.training_patients(request)
    about(request, *patients)
    content = training.training_zip(patients, clinician(request))
    return streamed(content, "application/zip", f"{training.FOLDER}.zip")

"""Each route's docstring is its entry in the reference."""

from typing import Annotated, Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from ninja import Field, File, Form, Path, Query, Status, UploadedFile
from ninja.errors import HttpError
from ninja.pagination import LimitOffsetPagination, paginate

from ml.audio.playback import PLAYBACK_TYPE
from ml.formats.exports import FORMATS
from ml.report import fhir
from ml.types import InputError
from webapp.accounts.access import clinician, member
from webapp.analysis import access as analysis
from webapp.analysis import adding
from webapp.api import document, responses, schemas
from webapp.api.service import api, check
from webapp.assessment import access as assessments
from webapp.assessment import versions
from webapp.audit.rules import about
from webapp.core.ranges import ranged_response
from webapp.patients import access as patients
from webapp.patients import care, consent, queries
from webapp.patients.care_forms import ContactForm, NewCareForm
from webapp.patients.forms import PatientForm, SearchForm, SessionForm
from webapp.patients.models import Contact, Patient, PatientSession, WaitingPriority
from webapp.patients.services import save_contact, save_patient
from webapp.recordings import access as recordings
from webapp.recordings.forms import OWN_PASSAGE, SampleForm
from webapp.recordings.models import Sample, Task
from webapp.reports import access as reports
from webapp.reports import data_files, health_record
from webapp.review.result import result_of

REFUSALS = {frozenset({401, 403, 404, 422, 429}): schemas.Refusal}


class Paged(LimitOffsetPagination):
    class Input(LimitOffsetPagination.Input):
        limit: int = Field(100, ge=1, le=500, description="100 if left out, and at most 500.")
        offset: int = Field(0, ge=0, le=10**9, description="How many to skip.")


@api.get("patients", url_name="api_patients", response={200: list[schemas.Patient], **REFUSALS})
@paginate(Paged)
def list_patients(
    request: HttpRequest,
    q: Annotated[str, Query(description="Part of a name or record number.")] = "",
    status: schemas.CareStatus | None = None,
    clinician_id: UUID | None = None,
) -> QuerySet[Patient]:
    """The patients whom the token's member may see, by name."""
    check(SearchForm({"q": q}))
    asked = {"status": status, "clinician": clinician_id}
    found = patients.patients(request).filter(**{k: v for k, v in asked.items() if v})
    return queries.search(found, q).prefetch_related("programme", "shared_with", "contacts")


@api.post("patients", url_name="api_patients", response={201: schemas.Patient, **REFUSALS})
def add_patient(request: HttpRequest, details: schemas.NewPatient) -> Status:
    """Adds a patient, even if another has the same name, so search first."""
    user = member(request)
    patient = Patient(clinic=user.clinic)
    given = details.dict() | {
        "languages": ", ".join(details.languages),
        "priority": WaitingPriority[details.priority.upper()],
        "clinician": details.clinician_id,
        "programme": details.programme_id,
    }
    new_care = NewCareForm(given, user=user)
    contacts = [
        ContactForm(each.dict(), instance=Contact(patient=patient)) for each in details.contacts
    ]
    for form in (PatientForm(given, instance=patient), new_care, *contacts):
        check(form)
    with transaction.atomic():
        about(request, save_patient(patient))
        new_care.apply_to(patient)
        care.share_if_hidden(patient, user)
        for contact in contacts:
            save_contact(contact.instance)
    return Status(201, patients.patient(request, patient.pk))


@api.get(
    "patients/{uuid:patient_id}/sessions",
    url_name="api_sessions",
    response={200: list[schemas.Session], **REFUSALS},
)
@paginate(Paged)
def list_sessions(request: HttpRequest, patient_id: UUID) -> QuerySet[PatientSession]:
    """A patient's sessions, latest first."""
    return patients.patient(request, patient_id).sessions.all()


@api.post(
    "patients/{uuid:patient_id}/sessions",
    url_name="api_sessions",
    response={201: schemas.Session, **REFUSALS},
)
def add_session(request: HttpRequest, patient_id: UUID, details: schemas.NewSession) -> Status:
    """Starts a session, which holds one day's samples."""
    user, patient = member(request), patients.patient_to_change(request, patient_id)
    given = {
        "date": details.date or timezone.localdate(),
        "clinician": details.clinician_id or user.pk,
    }
    check(form := SessionForm(given, instance=PatientSession(patient=patient), user=user))
    return Status(201, form.save())


@api.get(
    "sessions/{uuid:session_id}",
    url_name="api_session",
    response={200: schemas.SessionResults, **REFUSALS},
)
def get_session(request: HttpRequest, session_id: UUID) -> responses.Json:
    """A session's samples, and their figures pooled by task."""
    return responses.session_results(reports.session(request, session_id), clinician(request))


@api.get(
    "sessions/{uuid:session_id}/assessment/fhir",
    url_name="api_assessment_fhir",
    response={200: None, 409: schemas.Refusal, **REFUSALS},
    openapi_extra=document.download(fhir.MEDIA_TYPE),
)
def get_signed_assessment(request: HttpRequest, session_id: UUID) -> HttpResponse:
    """The latest signed version, as a FHIR R4 Bundle of type `document`. With none, 409."""
    if not (signed := versions.standing(assessments.session(request, session_id))):
        raise HttpError(409, "This session has no signed assessment.")
    return health_record.fhir_download(signed, clinician(request))


@api.post(
    "sessions/{uuid:session_id}/samples",
    url_name="api_add_sample",
    response={202: schemas.Sample, 409: schemas.Refusal, **REFUSALS},
)
def submit_sample(
    request: HttpRequest,
    session_id: UUID,
    details: Form[schemas.NewSample],
    file: File[UploadedFile | None] = None,
    transcript_file: File[UploadedFile | None] = None,
    call_files: File[list[UploadedFile] | None] = None,
) -> Status:
    """Queues a recording or a transcript for analysis. Poll the sample until its state ends.

    A request makes one sample, and takes one `file`. For a call that was saved as a file for each
    person, send each as `call_files`, in place of `file`: 2 to 16 recordings that start together.
    """
    session, user = recordings.session_to_add_to(request, session_id), clinician(request)
    consent.check_may_record(session.patient)
    if details.passage_text and details.task != Task.READING:
        raise InputError("A passage goes only with the task `reading`.")
    given: dict[str, Any] = {**details.dict(), "passage": OWN_PASSAGE * bool(details.passage_text)}
    form = SampleForm(given, request.FILES or None, user=user, patient_name=session.patient.name)
    added = adding.add_from_form(Sample(session=session, added_by=user), form)
    if form.has_error("add_again") and form.earlier:
        detail = "The clinic already has this file. Send `add_again` to add it all the same."
        return Status(409, {"detail": detail, "sample_id": form.earlier.pk})
    check(form)
    assert added
    about(request, added)
    return Status(202, responses.sample(added, user))


@api.get(
    "samples/{uuid:sample_id}", url_name="api_sample", response={200: schemas.Sample, **REFUSALS}
)
def get_sample(request: HttpRequest, sample_id: UUID) -> responses.Json:
    """How a sample's analysis stands and, once there is one, its draft or signed result."""
    return responses.sample(recordings.sample(request, sample_id), clinician(request))


@api.get(
    "samples/{uuid:sample_id}/data/{slug:format_name}",
    url_name="api_sample_data",
    response={200: None, 409: schemas.Refusal, **REFUSALS},
    openapi_extra=document.download(*(each.media_type for each in FORMATS.values())),
)
def get_words_and_events(
    request: HttpRequest,
    sample_id: UUID,
    format_name: Annotated[str, Path(description=f"One of {', '.join(FORMATS)}.")],
) -> HttpResponse:
    """The result as a data file, which says whether it is a draft. JSON has all of it."""
    sample = recordings.sample(request, sample_id)
    if not (found := result_of(sample, clinician(request))):
        raise HttpError(409, "This sample has no result yet.")
    return data_files.download_of(sample, found, format_name)


@api.get(
    "samples/{uuid:sample_id}/audio",
    url_name="api_sample_audio",
    response={200: None, **REFUSALS},
    openapi_extra=document.ranged_download(PLAYBACK_TYPE),
)
def get_audio(request: HttpRequest, sample_id: UUID) -> HttpResponseBase:
    """The sound to which the result's times refer."""
    draft = analysis.draft_with_audio(request, sample_id)
    return ranged_response(request, draft.playback, PLAYBACK_TYPE, to_player=False)

"""What goes into a patient's health record: a SOAP note to paste, or a FHIR document."""

import json

from django.http import HttpResponse

from ml.report import case_note, fhir
from ml.report.content import Report
from ml.terms import using
from webapp.accounts.models import User
from webapp.assessment import versions
from webapp.assessment.models import SignedAssessment
from webapp.core.downloads import download
from webapp.reports import building
from webapp.therapy.case_note import Note


def soap_note(report: Report) -> Note:
    with using(report.terms):
        return Note(
            case_note.heading(report),
            case_note.subjective(report),
            case_note.objective(report),
            case_note.assessment(report),
            case_note.plan(report),
        )


def fhir_download(signed: SignedAssessment, viewer: User) -> HttpResponse:
    session = signed.session
    earlier = versions.versions_of(session).filter(version__lt=signed.version)
    ids = fhir.RecordIds(
        version=signed.pk,
        assessment=session.pk,
        patient=signed.patient_id,
        signer=signed.signed_by_id,
        clinic=session.patient.clinic_id,
        replaces=earlier.values_list("pk", flat=True).first(),
    )
    address = signed.letterhead.address if signed.letterhead else ""
    bundle = fhir.bundle(building.on_version(signed, viewer).report, ids, address)
    name = f"hearken-assessment-{session.date}-{session.pk.hex[:6]}-signed-{signed.version}.json"
    return download(json.dumps(bundle, ensure_ascii=False).encode(), fhir.MEDIA_TYPE, name)

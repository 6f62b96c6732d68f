"""Reports are for clinicians. A whole clinic's data is for admins, and only with consent."""

from datetime import date
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest

from webapp.accounts.access import admin, clinician
from webapp.patients import access as patients
from webapp.patients import consent
from webapp.patients.models import Patient, PatientSession, Use
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample
from webapp.reports import training


def session(request: HttpRequest, session_id: UUID) -> PatientSession:
    clinician(request)
    return patients.session(request, session_id)


def files_added_on(request: HttpRequest, day: date) -> QuerySet[Sample]:
    own = recordings.samples(request).filter(added_by=clinician(request), created_at__date=day)
    return own.exclude(original_name="").filter(session__patient__is_demo=False)


def real_patients(request: HttpRequest) -> QuerySet[Patient]:
    admin(request)
    return patients.patients(request).filter(is_demo=False)


def research_patients(request: HttpRequest) -> QuerySet[Patient]:
    return consent.agreeing(real_patients(request), Use.RESEARCH)


def training_patients(request: HttpRequest) -> QuerySet[Patient]:
    return training.patients_who_agreed(admin(request).clinic)

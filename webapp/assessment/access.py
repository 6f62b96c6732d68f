"""Assessments are for clinicians, but for one who is rating a sample of the session blind."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from webapp.accounts.access import clinician
from webapp.accounts.models import User
from webapp.patients import access as patients
from webapp.patients.models import PatientSession
from webapp.review.status import hidden_from


def is_blind_to(user: User, session: PatientSession) -> bool:
    return hidden_from(user).filter(session=session).exists()


def session(request: HttpRequest, session_id: UUID) -> PatientSession:
    user, found = clinician(request), patients.session(request, session_id)
    if is_blind_to(user, found):
        raise PermissionDenied
    return found

"""Every clinician rates the set, whatever their caseload. A lead or a supervisor chooses it."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.calibration import sample_set
from webapp.calibration.models import CalibrationSample
from webapp.recordings.models import Sample
from webapp.review.access import overseen_by, unblinded_sample


def may_choose(user: User) -> bool:
    return (user.leads_service and not user.is_student) or user.may_countersign


def entries(request: HttpRequest) -> QuerySet[CalibrationSample]:
    found = sample_set.in_set(clinician(request).clinic_id)
    return found.select_related("sample__session__patient").defer(
        "sample__passage_text", "sample__transcript"
    )


def entry(request: HttpRequest, entry_id: UUID) -> CalibrationSample:
    return get_object_or_404(sample_set.with_consent(clinician(request).clinic_id), pk=entry_id)


def entry_to_remove(request: HttpRequest, entry_id: UUID) -> CalibrationSample:
    found = entry(request, entry_id)
    _check_may_choose(request)
    return found


def sample_to_add(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = unblinded_sample(request, sample_id)
    _check_may_choose(request)
    return sample


def members(request: HttpRequest) -> QuerySet[User]:
    return overseen_by(clinician(request)).filter(role__in=CLINICAL_ROLES, is_active=True)


def member(request: HttpRequest, member_id: UUID) -> User:
    return get_object_or_404(members(request), pk=member_id)


def _check_may_choose(request: HttpRequest) -> None:
    if not may_choose(clinician(request)):
        raise PermissionDenied

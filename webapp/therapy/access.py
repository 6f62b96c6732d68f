"""Clinicians keep a patient's entries. Leads and admins set up programmes and questionnaires."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.accounts.models import Clinic
from webapp.core.deletion import Row
from webapp.history.models import Questionnaire
from webapp.patients.models import Programme
from webapp.records.access import thing_to_delete
from webapp.therapy.entries import ENTRY_KINDS


def entry(request: HttpRequest, kind: str, entry_id: UUID) -> Any:
    if kind not in ENTRY_KINDS:
        raise Http404
    return thing_to_delete(request, kind, entry_id)


def locked(request: HttpRequest, record: Row) -> Row:
    """A post holds a patient's row, as a rating from home does, so that neither is lost."""
    if request.method == "POST":
        rows = type(record)._base_manager.select_for_update(no_key=True)
        record.refresh_from_db(from_queryset=rows)
    return record


def clinic_to_set_up(request: HttpRequest) -> Clinic:
    user = clinician(request)
    if not user.leads_service:
        raise PermissionDenied
    return user.clinic


def programme(request: HttpRequest, programme_id: UUID) -> Programme:
    return get_object_or_404(clinic_to_set_up(request).programmes, pk=programme_id)


def questionnaire(request: HttpRequest, questionnaire_id: UUID) -> Questionnaire:
    return get_object_or_404(clinic_to_set_up(request).questionnaires, pk=questionnaire_id)

"""Corrections and deletions are for a clinic's own clinicians and admins."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from webapp.accounts.access import clinician
from webapp.core.deletion import KEPT_FOR, Deletable
from webapp.core.people import Holdings
from webapp.history.models import TapCount
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample
from webapp.records.deletable_types import KINDS, Kind
from webapp.review.access import unblinded_sample


def sample_to_void(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = recordings.sample(request, sample_id)
    if sample.session.patient.is_demo:
        raise Http404
    check_may_change(request, sample)
    return sample


def sample_to_correct(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = unblinded_sample(request, sample_id)
    if sample.session.patient.is_demo:
        raise Http404
    check_may_change(request, sample)
    return sample


def thing_to_delete(request: HttpRequest, kind_name: str, thing_id: UUID) -> Deletable:
    """The demo patient can only be deleted whole."""
    kind = _kind(kind_name)
    own = kind.model.objects.filter(kind.visible_to(clinician(request)))
    if kind.path:
        own = own.filter(**{kind.lookup("is_demo"): False})
    thing = get_object_or_404(own, pk=thing_id)
    check_may_change(request, thing)
    return thing


def thing_to_move(request: HttpRequest, kind_name: str, thing_id: UUID) -> Sample | TapCount:
    thing = thing_to_delete(request, kind_name, thing_id)
    if not isinstance(thing, Sample | TapCount):
        raise Http404
    return thing


def deleted_thing(request: HttpRequest, kind_name: str, thing_id: UUID) -> Deletable:
    kind = _kind(kind_name)
    own = kind.model.everything.filter(kind.visible_to(clinician(request)))
    thing = get_object_or_404(own, pk=thing_id, deleted_at__gt=timezone.now() - KEPT_FOR)
    check_may_change(request, thing)
    return thing


def check_may_change(request: HttpRequest, *things: Deletable) -> None:
    """Refiling or removing signed work changes a signed report, so a student may not."""
    if not clinician(request).is_student:
        return
    # A tap count is signed with its session's assessment.
    taps = (each for each in things if isinstance(each, TapCount))
    is_assessed = any(each.session.signed_assessments.exists() for each in taps)
    if is_assessed or any(Holdings(*things).with_field("signer_name")):
        raise PermissionDenied


def _kind(name: str) -> Kind:
    if name not in KINDS:
        raise Http404
    return KINDS[name]

"""Whoever may see a sample may review it, but for a rater who must stay blind to that work."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.accounts.models import User
from webapp.patients import consent
from webapp.patients.access import visible_to
from webapp.patients.models import Use
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample
from webapp.review import countersigning, editing, signing
from webapp.review.models import CountersignRequest, Review, SignOff
from webapp.review.status import is_hidden_from


def unblinded_sample(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = recordings.sample(request, sample_id)
    if is_hidden_from(sample, clinician(request)):
        raise PermissionDenied
    return sample


def review_in_hand(request: HttpRequest, sample_id: UUID) -> Review:
    if review := signing.review_in_hand(unblinded_sample(request, sample_id)):
        return review
    raise Http404


def review_of_draft(request: HttpRequest, sample_id: UUID, draft_id: UUID) -> Review:
    sample = unblinded_sample(request, sample_id)
    get_object_or_404(sample.drafts.only("pk", "sample"), pk=draft_id)
    return editing.shared_review(sample, draft_id)


def sign_off(request: HttpRequest, sample_id: UUID, version: int) -> SignOff:
    return get_object_or_404(unblinded_sample(request, sample_id).sign_offs, version=version)


def request_to_answer(request: HttpRequest, request_id: UUID) -> CountersignRequest:
    user = clinician(request)
    asked = get_object_or_404(countersigning.visible_requests(user), pk=request_id)
    if not countersigning.may_answer(user, asked):
        raise PermissionDenied
    return asked


def sample_being_heard(request: HttpRequest, sample_id: UUID) -> Sample:
    own = _ratings(request, sample_id).filter(rater=clinician(request)).first()
    return own.sample if own else recordings.sample(request, sample_id)


def own_rating(request: HttpRequest, sample_id: UUID) -> Review:
    return get_object_or_404(_ratings(request, sample_id), rater=clinician(request))


def rating(request: HttpRequest, sample_id: UUID, rating_id: UUID) -> Review:
    return get_object_or_404(_ratings(request, sample_id), pk=rating_id)


def finished_rating(request: HttpRequest, sample_id: UUID, rating_id: UUID) -> Review:
    found = rating(request, sample_id, rating_id)
    if is_hidden_from(found.sample, clinician(request)):
        raise PermissionDenied
    if found.finished_at is None:
        raise Http404
    return found


def overseen_by(user: User) -> QuerySet[User]:
    """Whose calibration a member may see: their own, a supervisor the students', a lead all."""
    team = user.clinic.members.all()
    if user.leads_service:
        return team
    own = Q(pk=user.pk)
    return team.filter(own | Q(is_student=True) if user.may_countersign else own)


def ratings_open_to(user: User) -> QuerySet[Review]:
    """Calibration reaches beyond a caseload, for as long as the patient agrees to it."""
    patient = "sample__session__patient"
    in_caseload = visible_to(user, patient)
    agrees = consent.latest_answer(Use.TEACHING, OuterRef(patient))
    practice = Q(for_calibration=True, rater__in=overseen_by(user)) & (in_caseload | Q(agrees=True))
    standing = {f"sample__{field}__isnull": True for field in Sample.HIDDEN_BY}
    return Review.objects.alias(agrees=agrees).filter(
        practice | (Q(for_calibration=False, rater__isnull=False) & in_caseload), **standing
    )


def _ratings(request: HttpRequest, sample_id: UUID) -> QuerySet[Review]:
    found = ratings_open_to(clinician(request)).filter(sample=sample_id)
    return found.select_related("sample__session__patient__clinic", "sample__job")

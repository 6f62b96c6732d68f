"""Whoever may see a sample may review it, but for a rater who must stay blind to that work."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician
from webapp.recordings import access as recordings
from webapp.recordings.models import Sample
from webapp.review import countersigning, editing, signing
from webapp.review.models import CountersignRequest, Review, SignOff
from webapp.review.status import open_rating


def unblinded_sample(request: HttpRequest, sample_id: UUID) -> Sample:
    sample = recordings.sample(request, sample_id)
    if open_rating(sample, clinician(request)):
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


def own_rating(request: HttpRequest, sample_id: UUID) -> Review:
    sample = recordings.sample(request, sample_id)
    return get_object_or_404(sample.reviews, rater=clinician(request))


def rating_to_withdraw(request: HttpRequest, sample_id: UUID, rating_id: UUID) -> Review:
    ratings = recordings.sample(request, sample_id).reviews.exclude(rater=None)
    return get_object_or_404(ratings, pk=rating_id)


def finished_rating(request: HttpRequest, sample_id: UUID, rating_id: UUID) -> Review:
    finished = unblinded_sample(request, sample_id).reviews.exclude(finished_at=None)
    return get_object_or_404(finished, pk=rating_id)

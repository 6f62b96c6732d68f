"""Queries on how far each sample's review has come. None reads a whole analysis."""

from collections.abc import Iterable

from django.db import models
from django.db.models import Prefetch, Q, QuerySet

from webapp.accounts.models import User
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.review.models import Blindness, Review, SignOff

STILL_RATING = "You are rating one of their samples blind. Finish that first, or ask a colleague."


class ReviewStatus(models.TextChoices):
    DRAFT = "draft", "Draft"
    IN_REVIEW = "in_review", "In review"
    SIGNED = "signed", "Signed"
    AMENDING = "amending", "Being amended"


def listed(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    """The samples with all that `result_of` reads, in a fixed number of queries."""
    # Joined, since on SQLite Django cannot prefetch more than about 1,000 rows by a forward key.
    joined = _with_drafts(samples).select_related("session__patient__clinic")
    return joined.prefetch_related(*_review_lookups(""))


def with_listed_samples(sessions: QuerySet[PatientSession]) -> QuerySet[PatientSession]:
    """Each gets `listed_samples`, as `listed` gives them."""
    return sessions.prefetch_related(
        "patient__clinic",
        Prefetch("samples", _with_drafts(Sample.objects.all()), to_attr="listed_samples"),
        *_review_lookups("listed_samples__"),
    )


def reviews_of(sample: Sample) -> Iterable[Review]:
    return sample.listed_reviews if hasattr(sample, "listed_reviews") else sample.reviews.all()


def working_review(sample: Sample) -> Review | None:
    return next((review for review in reviews_of(sample) if review.is_working), None)


def is_hidden_from(sample: Sample, viewer: User) -> bool:
    """Until they finish rating it. Someone who had already seen it keeps it for their work."""
    return any(
        each.rater_id == viewer.pk and not each.finished_at and each.blindness != Blindness.HAD_SEEN
        for each in reviews_of(sample)
    )


def hidden_from(viewer: User) -> QuerySet[Sample]:
    unfinished = viewer.second_ratings.filter(finished_at=None)
    blind = unfinished.exclude(blindness=Blindness.HAD_SEEN)
    return Sample.objects.filter(pk__in=blind.values("sample"))


def has_unsigned_edits() -> Q:
    # There are few, and to a database that plans a query, NOT IN is no further join to weigh.
    return Q(pk__in=Review.objects.filter(is_working=True, has_changes=True).values("sample"))


def has_status(status: str) -> Q:
    """To filter samples by. A database answers this by joins, and a CASE row by row."""
    signed, edited = Q(was_signed=True), has_unsigned_edits()
    return {
        ReviewStatus.DRAFT: ~signed & ~edited & Q(job__draft__isnull=False),
        ReviewStatus.IN_REVIEW: ~signed & edited,
        ReviewStatus.SIGNED: signed & ~edited,
        ReviewStatus.AMENDING: signed & edited,
    }[ReviewStatus(status)]


def latest_sign_off(sample: Sample) -> SignOff | None:
    """As the database has it now, without its document."""
    return _brief_sign_offs().filter(sample=sample).first()


def listed_sign_off(sample: Sample) -> SignOff | None:
    if hasattr(sample, "listed_sign_offs"):
        return next(iter(sample.listed_sign_offs), None)
    return latest_sign_off(sample)


def _brief_sign_offs() -> QuerySet[SignOff]:
    return SignOff.objects.defer(*SignOff.LARGE_FIELDS)


def _with_drafts(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    return samples.select_related("job__draft").defer(
        "passage_text", "transcript", "job__draft__document", "job__draft__peaks"
    )


def _review_lookups(path: str) -> list[Prefetch]:
    """Into plain lists, or Django would build two more querysets for every sample."""
    reviews = Review.objects.defer("stored_agreement", "shown_words")
    return [
        Prefetch(f"{path}reviews", reviews, "listed_reviews"),
        Prefetch(f"{path}sign_offs", _brief_sign_offs(), "listed_sign_offs"),
    ]

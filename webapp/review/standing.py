"""Where each sample stands, for lists and charts. Nothing here reads a whole analysis."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from ml.measures import Measures, unpack
from webapp.accounts.models import User
from webapp.recordings.models import Sample
from webapp.review.models import Review, SignOff


class ReviewStatus(models.TextChoices):
    DRAFT = "draft", "Draft"
    IN_REVIEW = "in_review", "In review"
    SIGNED = "signed", "Signed"
    AMENDING = "amending", "Being amended"


@dataclass(frozen=True, slots=True)
class Standing:
    status: ReviewStatus
    # The latest signed version's, under its own rule. Else the working revision's or the draft's.
    measures: Measures
    voices_confirmed: bool
    sign_off: SignOff | None = None
    review: Review | None = None

    @property
    def is_signed(self) -> bool:
        return self.sign_off is not None

    @property
    def count_word_repetitions(self) -> bool:
        return self.measures.count_word_repetitions


def listed(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    """The samples with all that `standing_of` reads, in a fixed number of queries."""
    return (
        samples.select_related("job__draft")
        .defer("job__draft__document", "job__draft__peaks")
        # Not joined, which would build each session, patient and clinic once for every sample.
        .prefetch_related("session__patient__clinic")
        .prefetch_related("reviews", Prefetch("sign_offs", SignOff.objects.defer("document")))
    )


def standing_of(sample: Sample, viewer: User | None = None) -> Standing | None:
    """None until there is a draft. A viewer who is rating the sample blind gets only that."""
    draft = sample.job.draft
    if draft is None:
        return None
    rule = sample.session.patient.clinic.count_word_repetitions
    review = None if viewer and open_rating(sample, viewer) else working_review(sample)
    if review and (signed := next(iter(sample.sign_offs.all()), None)):
        status = ReviewStatus.AMENDING if review.has_changes else ReviewStatus.SIGNED
        measures = unpack(signed.sums, count_word_repetitions=signed.count_word_repetitions)
        return Standing(status, measures, True, signed, review)
    if review and review.has_changes:
        measures = unpack(review.sums, count_word_repetitions=rule)
        return Standing(ReviewStatus.IN_REVIEW, measures, review.voices_confirmed, review=review)
    measures = unpack(draft.sums, count_word_repetitions=rule)
    return Standing(ReviewStatus.DRAFT, measures, draft.voices_confirmed)


def working_review(sample: Sample) -> Review | None:
    return next((review for review in sample.reviews.all() if review.is_working), None)


def open_rating(sample: Sample, rater: User) -> Review | None:
    own = (review for review in sample.reviews.all() if review.rater_id == rater.pk)
    return next((review for review in own if review.finished_at is None), None)


def ratings_waiting_for(rater: User) -> QuerySet[Sample]:
    return Sample.objects.filter(reviews__rater=rater, reviews__finished_at=None)


def has_unsigned_edits() -> Q:
    working = Review.objects.filter(sample=OuterRef("pk"), is_working=True)
    return Q(Exists(working.filter(has_changes=True)))


def has_status(status: str) -> Q:
    """To filter samples by. A database answers this by joins, and a CASE row by row."""
    signed = Q(Exists(SignOff.objects.filter(sample=OuterRef("pk"))))
    edited = has_unsigned_edits()
    return {
        ReviewStatus.DRAFT: ~signed & ~edited & Q(job__draft__isnull=False),
        ReviewStatus.IN_REVIEW: ~signed & edited,
        ReviewStatus.SIGNED: signed & ~edited,
        ReviewStatus.AMENDING: signed & edited,
    }[ReviewStatus(status)]

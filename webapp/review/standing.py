"""Where each sample stands, for lists and charts. Nothing here reads a whole analysis."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db import models
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from ml.measures import Measures, unpack
from webapp.accounts.models import User
from webapp.patients.models import PatientSession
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


@dataclass(frozen=True, slots=True)
class Count:
    """As much of a `Standing` as a chart needs."""

    measures: Measures
    voices_confirmed: bool
    is_signed: bool


def listed(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    """The samples with all that `standing_of` reads, in a fixed number of queries."""
    # Not joined, which would build each session, patient and clinic once for every sample.
    return _with_drafts(samples).prefetch_related("session__patient__clinic", *_review_lookups(""))


def with_listed_samples(sessions: QuerySet[PatientSession]) -> QuerySet[PatientSession]:
    """Each gets `listed_samples`, as `listed` gives them."""
    return sessions.prefetch_related(
        "patient__clinic",
        Prefetch("samples", _with_drafts(Sample.objects.all()), to_attr="listed_samples"),
        *_review_lookups("listed_samples__"),
    )


def standing_of(sample: Sample, viewer: User | None = None) -> Standing | None:
    """None until there is a draft. A viewer who is rating the sample blind gets only that."""
    draft = sample.job.draft
    if draft is None:
        return None
    rule = sample.session.patient.clinic.count_word_repetitions
    review = None if viewer and open_rating(sample, viewer) else working_review(sample)
    if review and (signed := _listed_sign_off(sample)):
        status = ReviewStatus.AMENDING if review.has_changes else ReviewStatus.SIGNED
        measures = unpack(signed.sums, count_word_repetitions=signed.count_word_repetitions)
        return Standing(status, measures, True, signed, review)
    if review and review.has_changes:
        measures = unpack(review.sums, count_word_repetitions=rule)
        return Standing(ReviewStatus.IN_REVIEW, measures, review.voices_confirmed, review=review)
    measures = unpack(draft.sums, count_word_repetitions=rule)
    return Standing(ReviewStatus.DRAFT, measures, draft.voices_confirmed)


def counts_of(samples: QuerySet[Sample], viewer: User | None = None) -> dict[UUID, Count]:
    """What `standing_of` would give each sample that has a draft, by its id.

    It builds no records, which is most of what `listed` costs over a long history.
    """
    clinics_rule = "session__patient__clinic__count_word_repetitions"
    drafts = samples.exclude(job__draft=None).values_list(
        "pk", "job__draft__sums", clinics_rule, "job__draft__voices_confirmed"
    )
    # As ids, since a database takes longer to plan these subqueries than to run them.
    blind = ratings_waiting_for(viewer).values_list("pk", flat=True) if viewer else ()
    seen = {pk for pk, *_ in drafts}.difference(blind)
    edited = Review.objects.filter(sample__in=seen, is_working=True, has_changes=True).values_list(
        "sample", "sums", f"sample__{clinics_rule}", "voices_confirmed"
    )
    signed = SignOff.objects.filter(sample__in=seen).order_by("version")
    # Each in turn takes the place of what came before it.
    found = {pk: (sums, rule, confirmed, False) for pk, sums, rule, confirmed in (*drafts, *edited)}
    for pk, sums, own_rule in signed.values_list("sample", "sums", "count_word_repetitions"):
        found[pk] = sums, own_rule, True, True
    return {
        pk: Count(unpack(sums, count_word_repetitions=rule), confirmed, is_signed)
        for pk, (sums, rule, confirmed, is_signed) in found.items()
    }


def working_review(sample: Sample) -> Review | None:
    return next((review for review in _reviews(sample) if review.is_working), None)


def open_rating(sample: Sample, rater: User) -> Review | None:
    own = (review for review in _reviews(sample) if review.rater_id == rater.pk)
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


def latest_sign_off(sample: Sample) -> SignOff | None:
    """As the database has it now, without its document."""
    return SignOff.objects.filter(sample=sample).defer("document").first()


def _with_drafts(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    return samples.select_related("job__draft").defer(
        "passage_text", "transcript", "job__draft__document", "job__draft__peaks"
    )


def _review_lookups(path: str) -> list[Prefetch]:
    """Into plain lists, or Django would build two more querysets for every sample."""
    return [
        Prefetch(f"{path}reviews", to_attr="listed_reviews"),
        Prefetch(f"{path}sign_offs", SignOff.objects.defer("document"), "listed_sign_offs"),
    ]


def _reviews(sample: Sample) -> Iterable[Review]:
    return sample.listed_reviews if hasattr(sample, "listed_reviews") else sample.reviews.all()


def _listed_sign_off(sample: Sample) -> SignOff | None:
    if hasattr(sample, "listed_sign_offs"):
        return next(iter(sample.listed_sign_offs), None)
    return latest_sign_off(sample)

"""A second clinician's blind rating of a signed version, from the same draft."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ml.counting.breakdown import break_down
from ml.editing.agreement import Agreement, Rating, compare
from ml.editing.resolve import resolve
from ml.editing.signed import word_ids
from ml.measures import measure
from ml.types import InputError
from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.recordings.models import Sample
from webapp.review import editing, transcripts
from webapp.review.models import LoggedEdit, Review, SignOff


def possible_raters(sample: Sample) -> QuerySet[User]:
    """The clinicians who have had no hand in this sample."""
    team = sample.session.patient.clinic.members.filter(role__in=CLINICAL_ROLES, is_active=True)
    return (
        team.exclude(pk__in=LoggedEdit.objects.filter(review__sample=sample).values("by"))
        .exclude(sign_offs__sample=sample)
        .exclude(second_ratings__sample=sample)
    )


@transaction.atomic
def ask(sign_off: SignOff, rater: User) -> Review:
    sample, draft = sign_off.sample, sign_off.review.draft
    editing.lock(sample)
    if not possible_raters(sample).contains(rater):
        raise InputError(f"{rater.name} has already worked on this sample.")
    return Review.objects.create(
        sample=sample,
        draft=draft,
        rater=rater,
        rates=sign_off,
        sums=draft.sums,
        voices_confirmed=draft.voices_confirmed,
    )


@transaction.atomic
def finish(rating: Review) -> None:
    editing.lock(rating.sample)
    rating.refresh_from_db(fields=["voices_confirmed", "edit_count", "finished_at"])
    if not rating.voices_confirmed:
        raise InputError("Confirm which voice is the patient’s before you finish.")
    if rating.rates and not rating.finished_at:
        Review.objects.filter(pk=rating.pk).update(
            finished_at=timezone.now(), stored_agreement=asdict(_agreement(rating, rating.rates))
        )


@transaction.atomic
def withdraw(rating: Review, *, by: User) -> None:
    """Once a rater has begun, only they can throw their work away."""
    editing.lock(rating.sample)
    rating.refresh_from_db(fields=["edit_count", "finished_at"])
    if rating.finished_at or (rating.edit_count and by != rating.rater):
        raise InputError("The rating has begun, so it was not withdrawn.")
    rating.delete()


def _agreement(rating: Review, signed: SignOff) -> Agreement:
    first = signed.counted
    ids = word_ids(transcripts.transcript_of(signed.review, signed.edit_count), first.analysis)
    second = resolve(transcripts.transcript_of(rating))
    analysis = second.analysis
    measures = measure(analysis, count_word_repetitions=signed.count_word_repetitions)
    return compare(
        Rating(first.analysis.words, ids, first.breakdown, first.measures),
        Rating(analysis.words, second.word_ids, break_down(analysis), measures),
    )

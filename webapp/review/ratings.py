"""A second clinician's blind rating of a signed version, from the same draft."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ml.editing.agreement import Agreement, compare
from ml.editing.resolve import resolve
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
    rating.refresh_from_db(fields=["voices_confirmed"])
    if not rating.voices_confirmed:
        raise InputError("Confirm which voice is the patient’s before you finish.")
    Review.objects.filter(pk=rating.pk, finished_at=None).update(finished_at=timezone.now())


@transaction.atomic
def withdraw(rating: Review, *, by: User) -> None:
    """Once a rater has begun, only they can throw their work away."""
    editing.lock(rating.sample)
    rating.refresh_from_db(fields=["edit_count", "finished_at"])
    if rating.finished_at or (rating.edit_count and by != rating.rater):
        raise InputError("The rating has begun, so it was not withdrawn.")
    rating.delete()


def agreement_of(rating: Review, signed: SignOff) -> Agreement:
    return compare(
        resolve(transcripts.transcript_of(signed.review, signed.edit_count)),
        resolve(transcripts.transcript_of(rating)),
        count_word_repetitions=signed.count_word_repetitions,
    )

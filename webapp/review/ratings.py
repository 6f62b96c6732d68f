"""A second clinician's rating of a signed sample, from its sound and its words with no marks."""

from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from ml.counting.breakdown import break_down
from ml.editing.agreement import Agreement, Rating, compare
from ml.editing.resolve import resolve
from ml.editing.signed import word_ids
from ml.editing.unmarked import ids_in_draft, plain_words
from ml.measures import measure
from ml.terms import worded
from ml.types import InputError
from webapp.accounts.models import CLINICAL_ROLES, User
from webapp.patients.access import those_who_may_see
from webapp.recordings.models import Sample
from webapp.review import blindness, editing, transcripts
from webapp.review.models import Review, SignOff

NO_SOUND = "A rating is made by ear, and this sample has no recording."


def has_sound(sample: Sample) -> bool:
    return sample.is_recording and bool(sample.original)


def possible_raters(sample: Sample) -> list[User]:
    """The clinicians who may open this sample, and have had no hand in it."""
    patient = sample.session.patient
    team = patient.clinic.members.filter(role__in=CLINICAL_ROLES, is_active=True)
    others = team.exclude(pk__in=blindness.makers(sample))
    return those_who_may_see(list(others.exclude(second_ratings__sample=sample)), patient)


@transaction.atomic
def ask(sign_off: SignOff, rater: User) -> Review:
    editing.lock(sign_off.sample)
    if rater not in possible_raters(sign_off.sample):
        raise InputError(f"{rater.name} has already worked on this sample.")
    return begin(sign_off, rater)


def begin(sign_off: SignOff, rater: User, *, for_calibration: bool = False) -> Review:
    """For a sample that is locked. From now on a blind rater is kept from its result."""
    sample, draft_id = sign_off.sample, sign_off.review.draft_id
    if not has_sound(sample):
        raise InputError(NO_SOUND)
    rating = Review(
        sample=sample,
        draft_id=draft_id,
        rater=rater,
        rates=sign_off,
        shown_words=plain_words(transcripts.base_of(draft_id).analysis),
        blindness=blindness.blindness_of(rater, sample),
        for_calibration=for_calibration,
    )
    editing.sum_up(editing.revision_of(rating))
    rating.save()
    return rating


@transaction.atomic
def finish(rating: Review) -> None:
    """It is compared with the latest version that was signed on the same words."""
    editing.lock(rating.sample)
    rating.refresh_from_db(fields=["voices_confirmed", "edit_count", "finished_at"])
    if rating.finished_at:
        return
    if rating.shown_words is not None and not has_sound(rating.sample):
        raise InputError(NO_SOUND)
    if not rating.voices_confirmed:
        raise InputError(worded("Confirm which voice is the patient’s before you finish."))
    signed = rating.sample.sign_offs.filter(review__draft=rating.draft_id).latest("version")
    Review.objects.filter(pk=rating.pk).update(
        finished_at=timezone.now(),
        rates=signed,
        stored_agreement=asdict(_agreement(rating, signed)),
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
    analysis, shown = second.analysis, rating.shown_words
    own_ids = second.word_ids if shown is None else ids_in_draft(second.word_ids, shown)
    measures = measure(analysis, count_word_repetitions=signed.count_word_repetitions)
    return compare(
        Rating(first.analysis.words, ids, first.breakdown, first.measures),
        Rating(analysis.words, own_ids, break_down(analysis), measures),
    )

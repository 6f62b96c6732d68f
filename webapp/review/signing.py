"""Sign-off, which freezes exactly what the signer was shown."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.db import transaction

from ml.formats import analysis_json
from ml.measures import measure, pack
from ml.types import InputError, Kind
from webapp.accounts.models import User
from webapp.recordings.models import Sample
from webapp.review import editing, transcripts
from webapp.review.models import Review, SignOff
from webapp.review.standing import standing_of

CHANGED = (
    "This sample changed while the page was open, so nothing was signed. The figures here are "
    "now the latest, and what you wrote is kept. Check them, and sign again."
)
UNCONFIRMED = "Confirm which voice is the patient’s before you sign."


def review_in_hand(sample: Sample) -> Review | None:
    """The shared review that the desk opens, and that a signature would cover."""
    standing = standing_of(sample)
    if standing is None or sample.job.draft_id is None:
        return None
    return standing.review or editing.shared_review(sample, sample.job.draft_id)


def state_of(review: Review) -> str:
    """A digest of everything that the sign-off page's figures and signs depend on."""
    sample = review.sample
    patient = sample.session.patient
    facts = (
        review.draft_id,
        review.edit_count,
        sample.sign_offs.count(),
        patient.clinic.count_word_repetitions,
        patient.pk,
        patient.languages,
        sample.session.age_months,
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()


@transaction.atomic
def sign_off(
    sample: Sample,
    *,
    by: User,
    state: str,
    checked: Iterable[Kind] = (),
    level: str = "",
    narrative: str = "",
    impact_scores: Sequence[dict[str, str]] = (),
    amendment_reason: str = "",
) -> SignOff:
    """`checked` are kinds that no detector looked for, and that the signer listened for."""
    editing.lock(sample)
    sample = Sample.objects.get(pk=sample.pk)
    review = review_in_hand(sample)
    if review is None or state != state_of(review):
        raise InputError(CHANGED)
    if not review.voices_confirmed:
        raise InputError(UNCONFIRMED)
    review = editing.work_on(review)
    analysis = transcripts.analysis_of(review)
    analysis = replace(analysis, measured_kinds=analysis.measured_kinds.union(checked))
    rule = sample.session.patient.clinic.count_word_repetitions
    Review.objects.filter(pk=review.pk).update(has_changes=False)
    return SignOff.objects.create(
        sample=sample,
        version=sample.sign_offs.count() + 1,
        review=review,
        edit_count=review.edit_count,
        signed_by=by,
        signer_name=by.name,
        count_word_repetitions=rule,
        document=analysis_json.to_dict(analysis, count_word_repetitions=rule),
        sums=pack(measure(analysis, count_word_repetitions=rule)),
        level=level,
        narrative=narrative,
        impact_scores=list(impact_scores),
        amendment_reason=amendment_reason,
    )

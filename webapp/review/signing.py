"""Sign-off, which freezes exactly what the signer was shown."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from ml.formats import analysis_json
from ml.measures import as_checked, measure, pack, unpack
from ml.severity import Severity
from ml.types import InputError, Kind
from webapp.accounts.models import User
from webapp.analysis.counted import CountedAnalysis, count, to_details
from webapp.analysis.results import SpeakerDetails, severity_of
from webapp.core.terms import worded_lazy
from webapp.recordings.models import Sample
from webapp.review import countersigning, editing, listening, transcripts
from webapp.review.models import CountersignRequest, Review, SignOff
from webapp.review.result import result_of
from webapp.review.status import working_review

CHANGED = (
    "This sample changed while the page was open, so nothing was signed. The figures here are "
    "now the latest, and what you wrote is kept. Check them, and sign again."
)
UNCONFIRMED = worded_lazy("Confirm which voice is the patient’s before you sign.")


def review_in_hand(sample: Sample) -> Review | None:
    """The shared review that the desk opens, and that a signature would cover."""
    result = result_of(sample)
    if result is None:
        return None
    begun = result.review and working_review(sample)
    return begun or editing.shared_review(sample, result.draft.pk)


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


def to_be_signed(review: Review, checked: Iterable[Kind] = ()) -> tuple[CountedAnalysis, Severity]:
    """An amendment with no edit keeps the counts that were signed, whatever today's rules."""
    session = review.sample.session
    rule = session.patient.clinic.count_word_repetitions
    kinds = transcripts.base_of(review.draft_id).analysis.measured_kinds.union(checked)
    if signed := editing.unchanged_signature(review):
        counted = replace(
            signed.counted,
            analysis=replace(signed.counted.analysis, measured_kinds=kinds),
            measures=unpack(signed.sums | {"measured_kinds": kinds}, count_word_repetitions=rule),
        )
    else:
        analysis = replace(transcripts.analysis_of(review), measured_kinds=kinds)
        counted = count(analysis, as_checked(measure(analysis, count_word_repetitions=rule)))
    codes = [warning.code for warning in counted.analysis.warnings]
    confirmed = review.voices_confirmed
    return counted, severity_of(counted.measures, session, codes, voices_confirmed=confirmed)


def frozen(counted: CountedAnalysis, severity: Severity, speaker: SpeakerDetails) -> dict[str, Any]:
    """The fields of a `SignOff` that hold its result."""
    return {
        "count_word_repetitions": counted.measures.count_word_repetitions,
        "document": analysis_json.to_dict(counted.analysis, measures=counted.measures),
        "sums": pack(counted.measures),
        "details": to_details(counted),
        "rules_version": counted.rules_version,
        "stored_severity": asdict(severity),
        "age_months": speaker.age_months,
        "languages": speaker.languages,
    }


@transaction.atomic
def sign_off(
    sample: Sample,
    *,
    by: User,
    state: str,
    countersigns: str = "",
    checked: Iterable[Kind] = (),
    amendment_reason: str = "",
) -> SignOff:
    """`checked` are kinds that no detector looked for, and that the signer listened for.

    `countersigns` is the id of the student's request that the signer was shown, if there was one.
    """
    review = _as_shown(sample, state)
    sample, student_name = review.sample, countersigning.settle(sample, by=by, seen=countersigns)
    review = editing.work_on(review)
    counted, severity = to_be_signed(review, checked)
    Review.objects.filter(pk=review.pk).update(has_changes=False)
    return SignOff.objects.create(
        sample=sample,
        version=sample.sign_offs.count() + 1,
        review=review,
        edit_count=review.edit_count,
        signed_by=by,
        signer_name=by.name,
        student_name=student_name,
        **frozen(counted, severity, sample.session),
        stored_coverage=asdict(listening.coverage(editing.revision_of(review), by)),
        amendment_reason=amendment_reason,
    )


@transaction.atomic
def send_to_supervisor(
    sample: Sample, *, by: User, supervisor: User, state: str, **values: Any
) -> CountersignRequest:
    """A student's signature. `values` are those that `sign_off` would take."""
    _as_shown(sample, state)
    return countersigning.ask(sample, by=by, supervisor=supervisor, state=state, values=values)


def _as_shown(sample: Sample, state: str) -> Review:
    editing.lock(sample)
    review = review_in_hand(Sample.objects.get(pk=sample.pk))
    if review is None or state != state_of(review):
        raise InputError(CHANGED)
    if not review.voices_confirmed:
        raise InputError(UNCONFIRMED)
    return review

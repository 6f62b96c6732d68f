"""The analysis that stands for a sample. Pages, reports and exports all start here."""

from dataclasses import dataclass

from ml.counting.voices import patient_only
from ml.measures import Measures, unpack
from ml.severity import Severity, seems_other_language
from ml.types import Analysis
from webapp.accounts.models import User
from webapp.analysis.models import Draft
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.review import transcripts
from webapp.review.models import SignOff
from webapp.review.pooling import pooled
from webapp.review.standing import ReviewStatus, standing_of


@dataclass(frozen=True, slots=True)
class Current:
    # Every voice's words, and the patient's events.
    analysis: Analysis
    measures: Measures
    status: ReviewStatus
    voices_confirmed: bool
    # The draft that it was made from, which need not be the sample's newest.
    draft: Draft
    sign_off: SignOff | None = None

    @property
    def count_word_repetitions(self) -> bool:
        return self.measures.count_word_repetitions

    @property
    def other_language(self) -> bool:
        return seems_other_language(self.analysis)

    def severity(self, session: PatientSession) -> Severity:
        return pooled([self], session, other_language=self.other_language).severity


def current(sample: Sample, viewer: User | None = None) -> Current | None:
    """The latest signed version, else the working revision, else the draft.

    A viewer who is rating the sample blind gets the draft.
    """
    standing = standing_of(sample, viewer)
    if standing is None or sample.job.draft is None:
        return None
    if standing.sign_off:
        return signed_version(standing.sign_off, standing.status)
    if standing.review:
        draft, analysis = standing.review.draft, transcripts.analysis_of(standing.review)
    else:
        draft, analysis = sample.job.draft, sample.job.draft.analysis
    return Current(
        patient_only(analysis), standing.measures, standing.status, standing.voices_confirmed, draft
    )


def signed_version(sign_off: SignOff, status: ReviewStatus = ReviewStatus.SIGNED) -> Current:
    measures = unpack(sign_off.sums, count_word_repetitions=sign_off.count_word_repetitions)
    analysis = patient_only(sign_off.analysis)
    return Current(analysis, measures, status, True, sign_off.review.draft, sign_off)

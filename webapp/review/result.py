"""The result that counts for a sample. Pages, charts, reports and exports all start here."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol
from uuid import UUID

from django.db.models import Case, F, Q, QuerySet, When

from ml.counting.voices import GUESSES, patient_only
from ml.formats import analysis_json
from ml.measures import Measures, unpack
from ml.severity import NOT_VERBATIM, Severity
from ml.types import Analysis, Notice
from webapp.accounts.models import User
from webapp.analysis.counted import CountedAnalysis, count
from webapp.analysis.models import Draft
from webapp.analysis.results import severity_of
from webapp.core.formatting import age
from webapp.recordings.models import Sample
from webapp.review import status, transcripts
from webapp.review.models import Review, SignOff
from webapp.review.status import ReviewStatus


class _Summed(Protocol):
    """A draft or a review, or just these columns of one."""

    sums: Any
    voices_confirmed: Any


class _Signed(Protocol):
    sums: Any
    count_word_repetitions: Any


@dataclass(frozen=True)
class SampleTotals:
    """As much of a result as a chart needs."""

    sample_id: UUID
    session_id: UUID
    task: str
    status: ReviewStatus
    measures: Measures
    voices_confirmed: bool

    @property
    def is_signed(self) -> bool:
        return self.status in (ReviewStatus.SIGNED, ReviewStatus.AMENDING)


@dataclass(frozen=True)
class SampleResult(SampleTotals):
    """Only `counted` and `analysis` read the whole analysis, which a list cannot afford."""

    sample: Sample
    # The one that it was made from, which need not be the sample's newest.
    draft: Draft
    review: Review | None
    sign_off: SignOff | None

    @cached_property
    def counted(self) -> CountedAnalysis:
        return self.sign_off.counted if self.sign_off else count(self._whole, self.measures)

    @cached_property
    def analysis(self) -> Analysis:
        """Every voice's words, and the patient's events."""
        return patient_only(self._whole)

    @cached_property
    def _whole(self) -> Analysis:
        if self.sign_off:
            return self.sign_off.counted.analysis
        return transcripts.analysis_of(self.review) if self.review else self.draft.analysis

    @property
    def warnings(self) -> tuple[Notice, ...]:
        """Those of `analysis`. A stored document gives them without its words being read."""
        if self.review and not self.sign_off:
            return self._whole.warnings
        holder = self.sign_off or self.draft
        row = type(holder).objects.filter(pk=holder.pk).values_list("document__warnings", flat=True)
        return analysis_json.warnings_from(row.get() or ())

    @property
    def open_warning_codes(self) -> list[str]:
        """Those of the draft's warnings, but for a guess at the voices that has been answered."""
        answered = GUESSES if self.voices_confirmed else ()
        return [code for code in self.draft.warning_codes if code not in answered]

    @property
    def severity(self) -> Severity:
        if self.sign_off:
            return self.sign_off.severity
        return severity_of(
            self.measures,
            self.sample.session,
            self.open_warning_codes,
            voices_confirmed=self.voices_confirmed,
        )

    @property
    def record_change(self) -> Notice | None:
        """Set if the age or languages that the signed range rests on have since been corrected."""
        signed, session = self.sign_off, self.sample.session
        if signed is None or (
            signed.age_months == session.age_months
            and _spoken(signed.languages) == _spoken(session.languages)
        ):
            return None
        then = "not recorded" if signed.age_months is None else age(signed.age_months)
        return Notice(
            "record_changed",
            f"The patient's age or languages have been corrected since this was signed (age: "
            f"{then}; languages: {', '.join(signed.languages) or 'not recorded'}). "
            "The severity range is as signed until a clinician signs an amendment.",
        )


def result_of(sample: Sample, viewer: User | None = None) -> SampleResult | None:
    """None until there is a draft, and for a viewer who is rating the sample blind."""
    draft = sample.job.draft
    if draft is None or (viewer and status.is_hidden_from(sample, viewer)):
        return None
    review = status.working_review(sample)
    signed = status.listed_sign_off(sample) if review else None
    edited = review if review and review.has_changes else None
    rule = sample.session.patient.clinic.count_word_repetitions
    counts = _that_counts(draft, edited, signed, rule)
    if signed:
        review = next(each for each in status.reviews_of(sample) if each.pk == signed.review_id)
    else:
        review = edited
    if review and review.draft_id != draft.pk:
        draft = Draft.objects.defer("document", "peaks").get(pk=review.draft_id)
    place = sample.pk, sample.session_id, sample.task
    return SampleResult(*place, *counts, sample, draft, review, signed)


def is_tidied(path: str = "") -> Q:
    """Of the sample at `path`. On a chart, such a transcript's count would pass for progress."""
    return Q(**{f"{path}job__draft__warning_codes__icontains": NOT_VERBATIM.code})


def with_totals(samples: QuerySet[Sample]) -> QuerySet[Sample]:
    return samples.exclude(job__draft=None).exclude(is_tidied())


def totals_of(samples: QuerySet[Sample], viewer: User | None = None) -> list[SampleTotals]:
    """The totals of what `result_of` would give each sample that has a draft and is verbatim.

    It builds no records, which is most of what `listed` costs over a long history.
    """
    drafts = (
        with_totals(samples)
        .annotate(
            # A signed sample's are not needed, and take time to read.
            sums=Case(When(was_signed=False, then="job__draft__sums")),
            voices_confirmed=F("job__draft__voices_confirmed"),
            rule=F("session__patient__clinic__count_word_repetitions"),
            is_edited=status.has_unsigned_edits(),
        )
        .values_list(
            "id", "session", "task", "sums", "voices_confirmed", "rule", "is_edited", named=True
        )
    )
    # As ids, since a database takes longer to plan these subqueries than to run them.
    blind = status.hidden_from(viewer).values_list("pk", flat=True) if viewer else ()
    seen = {row.id for row in drafts}.difference(blind)
    begun = [row.id for row in drafts if row.is_edited]
    reviews = Review.objects.filter(sample__in=begun, is_working=True, has_changes=True)
    edited = {
        row.sample: row
        for row in reviews.values_list("sample", "sums", "voices_confirmed", named=True)
    }
    versions = SignOff.objects.filter(sample__in=seen).order_by("version")
    signed = {
        row.sample: row
        for row in versions.values_list("sample", "sums", "count_word_repetitions", named=True)
    }
    return [
        SampleTotals(
            row.id,
            row.session,
            row.task,
            *_that_counts(row, edited.get(row.id), signed.get(row.id), row.rule),
        )
        for row in drafts
        if row.id in seen
    ]


def superseded(sign_off: SignOff) -> SampleResult:
    """A signed version that no longer counts."""
    sample, review = sign_off.sample, sign_off.review
    place = sample.pk, sample.session_id, sample.task
    counts = ReviewStatus.SIGNED, sign_off.measures, True
    return SampleResult(*place, *counts, sample, review.draft, review, sign_off)


def _that_counts(
    draft: _Summed, edited: _Summed | None, signed: _Signed | None, clinics_rule: bool
) -> tuple[ReviewStatus, Measures, bool]:
    """The latest signed version under its own rule, else the review so far, else the draft."""
    if signed:
        measures = unpack(signed.sums, count_word_repetitions=signed.count_word_repetitions)
        return ReviewStatus.AMENDING if edited else ReviewStatus.SIGNED, measures, True
    unsigned = edited or draft
    return (
        ReviewStatus.IN_REVIEW if edited else ReviewStatus.DRAFT,
        unpack(unsigned.sums, count_word_repetitions=clinics_rule),
        unsigned.voices_confirmed,
    )


def _spoken(languages: list[str]) -> set[str]:
    return {language.casefold() for language in languages}

from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from pydantic import TypeAdapter

from ml.editing.agreement import Agreement
from ml.formats import analysis_json
from ml.listening.coverage import Coverage
from ml.measures import Measures, unpack
from ml.severity import Severity
from webapp.accounts.models import User
from webapp.analysis.counted import CountedAnalysis, from_details
from webapp.analysis.models import Draft
from webapp.core.models import Record
from webapp.core.terms import worded_lazy
from webapp.patients.models import Patient, PatientSession
from webapp.recordings.models import Sample

# These are stored as JSON, so a field that is added to one needs a default.
_SEVERITY = TypeAdapter(Severity)
_AGREEMENT = TypeAdapter(Agreement)
_COVERAGE = TypeAdapter(Coverage)


class Level(models.TextChoices):
    TYPICAL = "typical", "Typical disfluency"
    BORDERLINE = "borderline", worded_lazy("Borderline stuttering")
    BEGINNING = "beginning", worded_lazy("Beginning stuttering")
    INTERMEDIATE = "intermediate", worded_lazy("Intermediate stuttering")
    ADVANCED = "advanced", worded_lazy("Advanced stuttering")


class Blindness(models.TextChoices):
    BLIND = "blind", "Blind"
    HAD_SEEN = "had_seen", "Not blind: had opened the result"
    UNKNOWN = "unknown", "Not known to be blind: the audit trail does not reach back"
    # As every rating did in Hearken 0.2.0.
    FROM_DRAFT = "from_draft", "Not blind: began from the draft"


def signatories(signer_name: str, student_name: str) -> str:
    """What follows "Signed by"."""
    if not student_name:
        return signer_name
    return f"{student_name} (student), countersigned by {signer_name}"


class Review(Record):
    """A log of edits to one draft: the team's shared one, or one rater's own."""

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="reviews")
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="reviews")
    # A sample that was analysed again can have a shared review of each draft. One is in use.
    is_working = models.BooleanField(default=False)
    edit_count = models.PositiveIntegerField(default=0)
    edited_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Derived at each edit, so that a list need not play the log.
    sums = models.JSONField()
    voices_confirmed = models.BooleanField()
    # Whether it differs from the latest signed version or, with none, from its draft.
    has_changes = models.BooleanField(default=False)

    # A second rating has these, and the shared review has none of them.
    rater = models.ForeignKey(User, models.PROTECT, null=True, related_name="second_ratings")
    rates = models.ForeignKey("SignOff", models.CASCADE, null=True, related_name="ratings")
    # The indexes of the draft's words that it starts from. Null if it starts from the whole draft.
    shown_words = models.JSONField(null=True)
    blindness = models.CharField(max_length=16, choices=Blindness, blank=True)
    # Practice, which needs the patient's consent and does not name them.
    for_calibration = models.BooleanField(default=False)
    finished_at = models.DateTimeField(null=True)
    # With the version that it rates, as it was worked out on finishing.
    stored_agreement = models.JSONField(null=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["draft"], condition=models.Q(rater=None), name="one_shared_review_a_draft"
            ),
            models.UniqueConstraint(
                fields=["sample"], condition=models.Q(is_working=True), name="one_working_review"
            ),
            models.UniqueConstraint(fields=["sample", "rater"], name="one_rating_a_rater"),
        ]
        # Few reviews are unsigned at any time, and lists ask for just those.
        indexes = [
            models.Index(
                fields=["sample"],
                condition=models.Q(is_working=True, has_changes=True),
                name="unsigned_reviews",
            )
        ]

    @property
    def is_blind(self) -> bool:
        return self.blindness == Blindness.BLIND

    @property
    def is_unmarked(self) -> bool:
        return self.blindness not in ("", Blindness.FROM_DRAFT)

    @property
    def agreement(self) -> Agreement:
        return _AGREEMENT.validate_python(self.stored_agreement)


class LoggedEdit(models.Model):
    """One edit, as `ml.editing.edits` defines it. Rows are only ever added."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="edits")
    number = models.PositiveIntegerField()
    edit = models.JSONField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["review", "number"], name="one_edit_a_number")
        ]

    def __str__(self) -> str:
        return f"Edit {self.number} of review {self.review_id}"


class Listening(Record):
    """The parts of a sample's recording that one clinician has heard."""

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="listenings")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Each is [start, end] in milliseconds. They are in order, and none touches another.
    spans = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sample", "by"], name="one_listening_a_clinician")
        ]


class SignOff(Record):
    """A signed version of a sample's result. It is written once; an amendment is the next one.

    It holds all that was shown, so that no later rule or correction to the record changes it.
    """

    LARGE_FIELDS = ("document", "details")

    sample = models.ForeignKey(Sample, models.CASCADE, related_name="sign_offs")
    version = models.PositiveIntegerField()
    review = models.ForeignKey(Review, models.CASCADE, related_name="sign_offs")
    # How much of the review's log it covers.
    edit_count = models.PositiveIntegerField()
    signed_by = models.ForeignKey(User, models.PROTECT, related_name="sign_offs")
    signer_name = models.CharField(max_length=120)
    # Whose work the signer countersigned, if it was a student's.
    student_name = models.CharField(max_length=120, blank=True)
    count_word_repetitions = models.BooleanField()
    # The analysis in the public JSON format, and the sums behind its measures.
    document = models.JSONField()
    sums = models.JSONField()
    # What the counting rules made of each word and event, and which version of them it was.
    details = models.JSONField()
    rules_version = models.PositiveSmallIntegerField()
    # The range and signs, and what they took from the patient's record.
    stored_severity = models.JSONField()
    age_months = models.PositiveIntegerField(null=True)
    languages = models.JSONField()
    # How much the signer had heard. Null for a version signed before that was kept.
    stored_coverage = models.JSONField(null=True)
    # Only a version from before sessions had assessments has these three.
    level = models.CharField(max_length=16, choices=Level, blank=True)
    narrative = models.TextField(blank=True)
    # Each is {"name": ..., "score": ...}, both as the clinician typed them.
    impact_scores = models.JSONField(default=list)
    amendment_reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-version"]
        constraints = [
            models.UniqueConstraint(fields=["sample", "version"], name="one_sign_off_a_version")
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A signed version cannot be changed.")
        super().save(*args, **kwargs)
        Sample.everything.filter(pk=self.sample_id).update(was_signed=True)

    def get_absolute_url(self) -> str:
        return reverse("signed_version", args=[self.sample_id, self.version])

    @property
    def signed_at(self) -> datetime:
        return self.created_at

    @property
    def signatories(self) -> str:
        return signatories(self.signer_name, self.student_name)

    @property
    def has_findings(self) -> bool:
        return bool(self.level or self.narrative or self.impact_scores)

    @property
    def measures(self) -> Measures:
        return unpack(self.sums, count_word_repetitions=self.count_word_repetitions)

    @property
    def severity(self) -> Severity:
        return _SEVERITY.validate_python(self.stored_severity)

    @property
    def coverage(self) -> Coverage | None:
        return self.stored_coverage and _COVERAGE.validate_python(self.stored_coverage)

    @property
    def how_checked(self) -> str:
        return self.coverage.describe(self.signer_name) if self.coverage else ""

    @cached_property
    def counted(self) -> CountedAnalysis:
        if deferred := self.get_deferred_fields():
            self.refresh_from_db(fields=deferred)
        analysis = analysis_json.from_dict(self.document)
        return from_details(self.details, analysis, self.measures, self.rules_version)


class CountersignRequest(Record):
    """A student's work, put to a supervisor. Nothing is signed until the supervisor signs it."""

    class Stage(models.TextChoices):
        WAITING = "waiting"
        RETURNED = "returned"
        # It was sent again or discarded, or the student has qualified and signed it alone.
        DROPPED = "dropped"
        COUNTERSIGNED = "countersigned"

    OPEN = (Stage.WAITING, Stage.RETURNED)

    # It is of a sample's result, or of a session's assessment.
    sample = models.ForeignKey(
        Sample, models.CASCADE, null=True, related_name="countersign_requests"
    )
    session = models.ForeignKey(
        PatientSession, models.CASCADE, null=True, related_name="countersign_requests"
    )
    student = models.ForeignKey(User, models.PROTECT, related_name="+")
    student_name = models.CharField(max_length=120)
    supervisor = models.ForeignKey(User, models.PROTECT, related_name="+")
    # A digest of what the student was shown, and what they put in the form.
    state = models.CharField(max_length=64)
    values = models.JSONField(default=dict)
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.WAITING, db_index=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    comment = models.TextField(blank=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(sample__isnull=True, session__isnull=False)
                | models.Q(sample__isnull=False, session__isnull=True),
                name="countersign_one_subject",
            ),
            *(
                models.UniqueConstraint(
                    fields=[subject],
                    condition=models.Q(stage__in=["waiting", "returned"]),
                    name=f"one_open_request_a_{subject}",
                )
                for subject in ("sample", "session")
            ),
        ]

    def get_absolute_url(self) -> str:
        if self.sample_id:
            return reverse("sign_off", args=[self.sample_id])
        return reverse("sign_assessment", args=[self.session_id])

    @property
    def subject(self) -> Sample | PatientSession:
        subject = self.sample or self.session
        assert subject
        return subject

    @property
    def patient(self) -> Patient:
        subject = self.subject
        return (subject.session if isinstance(subject, Sample) else subject).patient

    @property
    def is_waiting(self) -> bool:
        return self.stage == self.Stage.WAITING

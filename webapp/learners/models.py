from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from ml.grading import grades_json
from ml.grading.language.scale import cefr
from ml.grading.types import Grade, Response
from webapp.accounts.models import Clinic, User
from webapp.core.models import Record
from webapp.jobs.models import QUEUE_BY_LENGTH, BaseJob
from webapp.learners.sections import RULES, Rules, Section
from webapp.patients.models import BaseConsent
from webapp.portal.models import Link


class LearnerSettings(Record):
    """A clinic's choice to assess learners. A clinic with no row has not made it."""

    clinic = models.OneToOneField(Clinic, models.CASCADE, related_name="learner_settings")
    is_on = models.BooleanField(default=False)
    # Added to what a candidate agrees to.
    notice = models.TextField(blank=True)

    class Meta:
        db_table = "learners_programme"


class SpeakingTest(Record):
    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="speaking_tests")
    title = models.CharField(max_length=120)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("speaking_test", args=[self.pk])


class Asked(Record):
    section = models.PositiveSmallIntegerField(choices=Section)
    position = models.PositiveIntegerField()
    text = models.TextField()
    thinking_seconds = models.PositiveSmallIntegerField()
    answer_seconds = models.PositiveSmallIntegerField()

    class Meta:
        abstract = True
        ordering = ["section", "position", "created_at"]

    @property
    def rules(self) -> Rules:
        return RULES[Section(self.section)]

    @property
    def is_reading(self) -> bool:
        return self.section == Section.READING

    def wording(self) -> dict[str, object]:
        """What a copy of this question keeps."""
        kept = ("section", "text", "thinking_seconds", "answer_seconds")
        return {name: getattr(self, name) for name in kept}


class Question(Asked):
    test = models.ForeignKey(SpeakingTest, models.CASCADE, related_name="questions")


class Candidate(Record):
    PERSON = "candidate"

    clinic = models.ForeignKey(Clinic, models.PROTECT, related_name="candidates")
    name = models.CharField(max_length=200)
    reference = models.CharField(max_length=64, blank=True)
    email = models.EmailField(blank=True)
    group = models.CharField(max_length=100, blank=True)
    stutters = models.BooleanField(default=False)
    search_text = models.TextField(editable=False)

    class Meta:
        ordering = ["search_text", "pk"]

    def get_absolute_url(self) -> str:
        return reverse("candidate", args=[self.pk])


class CandidateConsent(BaseConsent):
    person = models.ForeignKey(Candidate, models.CASCADE, related_name="consents")


class Sitting(Record):
    """One candidate's go at one test. It has its own copy of the questions, in its answers."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="sittings")
    test = models.ForeignKey(SpeakingTest, models.SET_NULL, null=True, related_name="sittings")
    title = models.CharField(max_length=120)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    # The day on which it was set, until it has been taken.
    date = models.DateField(default=timezone.localdate)
    agreed_at = models.DateTimeField(null=True)
    agreed_to = models.TextField(blank=True)
    # The software's grade, in the JSON that `hearken grade` writes.
    document = models.JSONField(null=True)
    is_referred = models.BooleanField(default=False)

    class Meta:
        ordering = ["-date", "-created_at"]

    def get_absolute_url(self) -> str:
        return reverse("sitting", args=[self.pk])

    @cached_property
    def grade(self) -> Grade | None:
        return grades_json.grade_from_dict(self.document) if self.document else None

    @property
    def is_handed_in(self) -> bool:
        return hasattr(self, "job")

    @property
    def is_decided(self) -> bool:
        return hasattr(self, "decision")

    @property
    def has_level(self) -> bool:
        """Estimated, or set by a person."""
        return bool((self.grade and self.grade.level) or (self.is_decided and self.decision.level))


class Answer(Asked):
    """A question as it was put to one candidate, and what they said."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="answers")
    # Each start after the first gave the candidate more time to think.
    starts = models.PositiveIntegerField(default=0)
    answered_at = models.DateTimeField(null=True)
    # Empty for an answer that the candidate recorded by their link.
    uploaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    original = models.FileField(blank=True)
    # Empty for a transcript.
    duration_ms = models.PositiveIntegerField(null=True)
    playback = models.FileField(blank=True)
    # The graded response, in the JSON that `hearken grade` writes.
    document = models.JSONField(null=True)
    # A person's ruling on whether it answers the question, which overrides the software's.
    fits = models.BooleanField(null=True)
    ruled_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    @cached_property
    def response(self) -> Response | None:
        return grades_json.response_from_dict(self.document) if self.document else None

    @property
    def is_recording(self) -> bool:
        return self.duration_ms is not None

    @property
    def is_removed(self) -> bool:
        """By the clinic's retention rule."""
        return bool(self.answered_at) and not self.original

    @property
    def takes_upload(self) -> bool:
        """What a candidate recorded is evidence, and nobody may put another file in its place."""
        return not self.answered_at or self.uploaded_by_id is not None


class SittingLink(Link):
    # Several times the longest answer at the recorder's bit rate, and forty such answers.
    FILE_BYTES = 10 * 2**20
    TOTAL_BYTES = 40 * FILE_BYTES

    sitting = models.OneToOneField(Sitting, models.CASCADE, related_name="link")


class GradingJob(BaseJob):
    TASK = "hearken.grade_sitting"
    QUEUE = QUEUE_BY_LENGTH

    sitting = models.OneToOneField(Sitting, models.CASCADE, related_name="job")


class Decision(Record):
    """A person's grade. Reopening the sitting withdraws it, and it stays on the record."""

    sitting = models.ForeignKey(Sitting, models.CASCADE, related_name="decisions")
    # The same sitting, until it is withdrawn.
    stands_for = models.OneToOneField(Sitting, models.SET_NULL, null=True, related_name="decision")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_confirmation = models.BooleanField()
    # Empty where no level can be given.
    level = models.FloatField(null=True)
    comment = models.TextField(blank=True)
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-created_at"]

    @property
    def cefr(self) -> str | None:
        return None if self.level is None else cefr(self.level)

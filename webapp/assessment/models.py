from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from ml.report import document
from ml.report.content import Report, Signature
from webapp.accounts.models import Clinic, User
from webapp.core.models import Record
from webapp.patients.models import Patient, PatientSession
from webapp.review.models import Level

STORED_REPORT = TypeAdapter(Report)


class Letterhead(Record):
    """It is never changed: a new one follows it, and a signed assessment keeps its own."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="letterheads")
    address = models.TextField(blank=True)
    # A small PNG.
    logo = models.BinaryField(default=b"")

    class Meta:
        ordering = ["-created_at"]

    @property
    def printed(self) -> document.Letterhead:
        return document.Letterhead(self.address, bytes(self.logo))


class Assessment(Record):
    """What has been written about a session so far. It is a draft: only a version is signed."""

    # A level and a narrative are of the speech. The sections may be of the wrong person.
    MOVES_WITH_SESSION = models.Q(has_sections=False)

    session = models.OneToOneField(PatientSession, models.CASCADE, related_name="+")
    # Empty where the clinician gave none.
    level = models.CharField(max_length=16, choices=Level, blank=True)
    narrative = models.TextField(blank=True)

    # Until its sections are first saved, the page suggests some from the referral.
    has_sections = models.BooleanField(default=False)
    # As in `ml.report.content.Account`.
    came_for = models.TextField(blank=True)
    history = models.TextField(blank=True)
    own_view = models.TextField(blank=True)
    impact = models.TextField(blank=True)
    goals = models.TextField(blank=True)
    recommendations = models.TextField(blank=True)
    to_family = models.TextField(blank=True)
    to_school = models.TextField(blank=True)
    to_colleague = models.TextField(blank=True)

    # The SSI-4 worksheet. The clinician looks up each score, and Hearken works out none.
    concomitants = models.TextField("physical concomitants seen", blank=True)
    naturalness = models.PositiveSmallIntegerField(null=True, blank=True)
    frequency_score = models.PositiveSmallIntegerField(null=True, blank=True)
    duration_score = models.PositiveSmallIntegerField(null=True, blank=True)
    concomitants_score = models.PositiveSmallIntegerField(
        "physical concomitants score", null=True, blank=True
    )
    total_score = models.PositiveSmallIntegerField(null=True, blank=True)
    total_meaning = models.CharField("what the total stands for", max_length=100, blank=True)

    WORKSHEET = (
        "concomitants", "naturalness", "frequency_score", "duration_score", "concomitants_score",
        "total_score", "total_meaning",
    )  # fmt: skip


class SignedAssessment(Record):
    """One version of an assessment. It is written once, and holds its whole report."""

    # It names this patient, so it stays theirs if the session is moved to another.
    EXPORTED_ONLY_TO = "patient"
    MOVES_WITH_SESSION = models.Q(pk__isnull=False)

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="signed_assessments")
    session = models.ForeignKey(PatientSession, models.CASCADE, related_name="signed_assessments")
    version = models.PositiveIntegerField()
    signed_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    signer_name = models.CharField(max_length=120)
    signer_title = models.TextField(blank=True)
    student_name = models.CharField(max_length=120, blank=True)
    amendment_reason = models.TextField(blank=True)
    letterhead = models.ForeignKey(Letterhead, models.RESTRICT, null=True, related_name="+")
    # The signed version of each sample that it holds, by the sample's id.
    sample_versions = models.JSONField()
    # A `Level`'s value. The report has only its name.
    level = models.CharField(max_length=16, choices=Level, blank=True)
    stored_report = models.JSONField()

    class Meta:
        ordering = ["-version"]
        constraints = [
            models.UniqueConstraint(fields=["session", "version"], name="one_assessment_a_version")
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A signed version cannot be changed.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return f"{reverse('session_exports', args=[self.session_id])}?version={self.version}"

    @cached_property
    def report(self) -> Report:
        signature = Signature(
            name=self.signer_name,
            at=timezone.localtime(self.created_at),
            version=self.version,
            title=self.signer_title,
            student=self.student_name,
            amendment_reason=self.amendment_reason,
        )
        return replace(STORED_REPORT.validate_python(self.stored_report), signatures=(signature,))

    @property
    def narrative(self) -> str:
        return "".join(each.narrative for each in self.report.judgements)

import unicodedata
from datetime import date

from django.db import models
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import Clinic, User
from webapp.core.deletion import Deletable


def searchable(text: str) -> str:
    """Text without case, accents or apostrophes, so that "zoe oneil" finds Zoë O’Neil."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")


class Patient(Deletable):
    PERSON = "patient"
    clinic = models.ForeignKey(Clinic, models.PROTECT, related_name="patients")
    name = models.CharField(max_length=200)
    record_number = models.CharField(max_length=64, blank=True)
    birth_date = models.DateField(null=True, blank=True)
    # Empty where they are unknown.
    languages = models.JSONField(default=list, blank=True)
    # The made-up patient who holds the synthetic demo sample, and nothing else.
    is_demo = models.BooleanField(default=False)
    # Holds a referral's samples. Until it is accepted it is in no list, search or export.
    is_provisional = models.BooleanField(default=False, db_default=False, editable=False)
    # What the patient, or a parent, has agreed to.
    consents_to_research = models.BooleanField(default=False)
    consents_to_training = models.BooleanField(default=False)
    # The names and record numbers of duplicates that were merged into this record.
    aliases = models.JSONField(default=list, editable=False)
    search_text = models.TextField(editable=False)

    class Meta:
        ordering = ["search_text", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["clinic"],
                condition=models.Q(is_demo=True, deleted_at=None),
                name="one_demo_patient",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("patient", args=[self.pk])

    def age_months_on(self, day: date) -> int | None:
        born = self.birth_date
        if born is None or day < born:
            return None
        return (day.year - born.year) * 12 + day.month - born.month - (day.day < born.day)

    @property
    def age_months(self) -> int | None:
        return self.age_months_on(timezone.localdate())


class PatientSession(Deletable):
    """One meeting with a patient, or one day's recordings from home."""

    HIDDEN_BY = ("deleted_at", "patient__deleted_at")

    patient = models.ForeignKey(Patient, models.PROTECT, related_name="sessions")
    date = models.DateField(db_index=True)
    # Nobody, for what came with a referral that is not yet accepted.
    clinician = models.ForeignKey(User, models.PROTECT, null=True, related_name="patient_sessions")
    notes = models.TextField(blank=True)

    class Meta:
        ordering = ["-date", "-created_at"]

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.pk])

    @property
    def age_months(self) -> int | None:
        return self.patient.age_months_on(self.date)

    @property
    def languages(self) -> list[str]:
        return self.patient.languages

    @property
    def clinician_name(self) -> str:
        return self.clinician.name if self.clinician else "no clinician yet"

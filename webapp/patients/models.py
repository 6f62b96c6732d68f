import unicodedata
from datetime import date

from django.db import models
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import Clinic, User
from webapp.core.deletion import Deletable
from webapp.core.models import Record


def searchable(text: str) -> str:
    """Text without case, accents or apostrophes, so that "zoe oneil" finds Zoë O’Neil."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")


class Programme(Record):
    """A course of therapy that a clinic offers."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="programmes")
    name = models.CharField(max_length=120)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["clinic", "name"], name="one_programme_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class CareStatus(models.TextChoices):
    WAITING = "waiting", "Waiting"
    ASSESSMENT = "assessment", "In assessment"
    THERAPY = "therapy", "In therapy"
    MAINTENANCE = "maintenance", "Maintenance"
    DISCHARGED = "discharged", "Discharged"


class WaitingPriority(models.IntegerChoices):
    """The waiting list's bands, first to last."""

    URGENT = 0
    SOON = 1
    ROUTINE = 2


class Patient(Deletable):
    PERSON = "patient"
    # Also the discharged, or nobody in the team would have them when they come back.
    HANDED_ON = {"clinician": models.Q(), "shared_with": models.Q()}
    KEPT_WHILE = staticmethod(
        lambda: models.Q(status=CareStatus.WAITING) | models.Q(due_on__gte=timezone.localdate())
    )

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
    # The names and record numbers of duplicates that were merged into this record.
    aliases = models.JSONField(default=list, editable=False)
    search_text = models.TextField(editable=False)

    clinician = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="caseload"
    )
    shared_with = models.ManyToManyField(User, blank=True, related_name="shared_patients")
    # Blank until somebody says. Change it with `webapp.patients.care.set_status`.
    status = models.CharField(max_length=16, choices=CareStatus, blank=True)
    # These two mean something only while the status is "waiting".
    priority = models.PositiveSmallIntegerField(
        choices=WaitingPriority, default=WaitingPriority.ROUTINE
    )
    waiting_since = models.DateField(null=True, blank=True)
    due_on = models.DateField(null=True, blank=True)
    programme = models.ForeignKey(
        Programme, models.SET_NULL, null=True, blank=True, related_name="patients"
    )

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

    @property
    def is_waiting(self) -> bool:
        return self.status == CareStatus.WAITING

    @property
    def is_urgent(self) -> bool:
        return self.is_waiting and self.priority == WaitingPriority.URGENT

    @property
    def days_waited(self) -> int | None:
        return (timezone.localdate() - self.waiting_since).days if self.waiting_since else None

    @property
    def is_overdue(self) -> bool:
        return self.due_on is not None and self.due_on < timezone.localdate()


class Contact(Record):
    """A parent, a school or the patient themselves."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="contacts")
    name = models.CharField(max_length=200)
    relation = models.CharField(max_length=60, blank=True)
    phone = models.CharField(max_length=40, blank=True)
    email = models.EmailField(blank=True)
    search_text = models.TextField(editable=False)

    class Meta:
        ordering = ["created_at"]


class StatusChange(Record):
    """One line of a patient's history of statuses."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="status_changes")
    status = models.CharField(max_length=16, choices=CareStatus)
    date = models.DateField()
    # Where this ended a wait: when that began, and in which band it ended.
    waited_since = models.DateField(null=True)
    priority = models.PositiveSmallIntegerField(choices=WaitingPriority, null=True)
    # Nobody, for what an upgrade found.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-created_at"]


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


class Use(models.TextChoices):
    TRAINING = "training", "training use"
    RESEARCH = "research", "research use"
    TEACHING = "teaching", "practice by the team"
    RECORDING = "recording", "being recorded"
    # What a family agrees to before their link takes anything.
    CARE = "care", "keeping what the family sends"


class ConsentSource(models.TextChoices):
    TEAM = "team"
    LINK = "link"
    MERGE = "merge"
    # An earlier version held the answer, and not who gave it or when.
    UPGRADE = "upgrade"


class ConsentWording(Record):
    """One version of what families agree to. It is never changed: a new one follows it."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    care = models.TextField()
    training = models.TextField()

    class Meta:
        db_table = "triage_wording"
        ordering = ["-version"]
        constraints = [
            models.UniqueConstraint(fields=["clinic", "version"], name="one_wording_a_version")
        ]


class BaseConsent(models.Model):
    """One line of a person's consent record. It is never changed: a later line overrides it.

    Each kind of person has a subclass with the key `person`, related as `consents`.
    """

    # The order of the lines, which a clock cannot be trusted with.
    id = models.BigAutoField(primary_key=True)
    created_at = models.DateTimeField(auto_now_add=True)
    use = models.CharField(max_length=16, choices=Use)
    is_given = models.BooleanField()
    source = models.CharField(max_length=16, choices=ConsentSource)
    noted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Who answered through a link, and what they read.
    given_by = models.CharField(max_length=200, blank=True)
    wording = models.ForeignKey(ConsentWording, models.PROTECT, null=True, related_name="+")

    class Meta:
        abstract = True
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"


class PatientConsent(BaseConsent):
    person = models.ForeignKey(Patient, models.CASCADE, related_name="consents")

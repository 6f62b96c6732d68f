from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from ml.options import ModelSet
from ml.terms import USUAL, Terms, using
from webapp.core.models import Record


class Clinic(Record):
    name = models.CharField(max_length=120)
    time_zone = models.CharField(max_length=64, default="UTC")
    count_word_repetitions = models.BooleanField(default=True)
    # Until an admin has accepted the other set's terms, use the one that has none.
    model_set = models.CharField(max_length=16, default=ModelSet.OPEN.value)
    requires_two_factor = models.BooleanField(default=False)
    # Long enough to talk with a family, and short enough for a computer in a shared room.
    idle_minutes = models.PositiveSmallIntegerField(default=30)
    own_caseloads_only = models.BooleanField(default=False)
    word_for_patient = models.CharField(max_length=16, default=USUAL.patient)
    word_for_stutter = models.CharField(max_length=16, default=USUAL.stutter)

    @property
    def terms(self) -> Terms:
        return Terms(self.word_for_patient, self.word_for_stutter)

    @contextmanager
    def conventions(self) -> Iterator[None]:
        """Its time zone and its terms."""
        with timezone.override(self.time_zone), using(self.terms):
            yield

    @property
    def idle_seconds(self) -> int:
        return 60 * self.idle_minutes

    @property
    def clinicians(self) -> models.QuerySet["User"]:
        """The members who can take work."""
        return self.members.filter(is_active=True, role__in=CLINICAL_ROLES)


class Role(models.TextChoices):
    ADMIN = "admin"
    CLINICIAN = "clinician"
    COORDINATOR = "coordinator"


CLINICAL_ROLES = (Role.ADMIN, Role.CLINICIAN)
DUTIES = ("is_lead", "is_supervisor", "is_student")


def canonical_email(email: str) -> str:
    return email.strip().lower()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=canonical_email(username or ""))

    def create_user(
        self, *, clinic: Clinic, role: str, email: str, name: str, password: str | None
    ) -> "User":
        user = self.model(clinic=clinic, role=role, email=canonical_email(email), name=name)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, name: str, password: str | None) -> "User":
        """For `manage.py createsuperuser`: the admin of a new clinic. No account spans clinics."""
        clinic = Clinic.objects.create(name="My clinic")
        return self.create_user(
            clinic=clinic, role=Role.ADMIN, email=email, name=name, password=password
        )


class User(Record, AbstractBaseUser):
    clinic = models.ForeignKey(Clinic, models.PROTECT, related_name="members")
    role = models.CharField(max_length=16, choices=Role)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=120)
    # As it follows their name in a signature.
    title = models.CharField(max_length=120, blank=True)
    is_lead = models.BooleanField(default=False)
    is_student = models.BooleanField(default=False)
    is_supervisor = models.BooleanField(default=False)
    # A removed member's row stays, so that their sessions keep their name.
    is_active = models.BooleanField(default=True)
    # Who has their open work, once they can no longer do it.
    successor = models.ForeignKey("self", models.SET_NULL, null=True, related_name="predecessors")
    # No sign-in from before this time opens anything.
    sign_ins_ended_at = models.DateTimeField(null=True)

    objects = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_clinical(self) -> bool:
        return self.role in CLINICAL_ROLES

    @property
    def duties(self) -> list[str]:
        marks = {"Lead": self.is_lead, "Supervisor": self.is_supervisor, "Student": self.is_student}
        return [duty for duty, is_theirs in marks.items() if is_theirs]

    @property
    def leads_service(self) -> bool:
        return self.is_admin or (self.is_lead and self.is_clinical)

    @property
    def is_limited_to_caseload(self) -> bool:
        """Coordinators book for everyone, and see no results."""
        return self.clinic.own_caseloads_only and self.is_clinical and not self.leads_service

    @property
    def may_countersign(self) -> bool:
        return self.can_take_work and self.is_supervisor and not self.is_student

    @property
    def can_take_work(self) -> bool:
        return self.is_active and self.is_clinical


class Purpose(models.TextChoices):
    FIRST_CLINIC = "first_clinic"
    FURTHER_CLINIC = "further_clinic"
    INVITATION = "invitation"
    PASSWORD_RESET = "password_reset"


class OneTimeLink(Record):
    """A link that works once. Only its token's hash is kept, and using it deletes the row."""

    purpose = models.CharField(max_length=16, choices=Purpose)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="issued_links")
    # Whom it is for: an invitation names a clinic, role and address, and a reset names a member.
    clinic = models.ForeignKey(Clinic, models.CASCADE, null=True, related_name="links")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    email = models.EmailField(blank=True)
    member = models.ForeignKey(User, models.CASCADE, null=True, related_name="reset_links")

from django.db import models

from webapp.accounts.models import Clinic, User
from webapp.audit.rules import Action


class Means(models.TextChoices):
    PAGE = "page", "In the browser"
    API = "api", "Through the API"
    LINK = "link", "With no account"
    SERVER = "server", "By the server"


class AuditEntry(models.Model):
    """One line of the trail. Of a patient or a candidate it holds only ids."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    means = models.CharField(max_length=8, choices=Means)
    action = models.CharField(max_length=16, choices=Action)
    what = models.CharField(max_length=200)
    # For a change to the team: the address invited, or the old and the new role, name or email.
    detail = models.TextField(blank=True)
    # Plain ids and not keys, since an entry outlives its records. An erasure empties them.
    person_id = models.UUIDField(null=True, db_index=True)
    record_id = models.UUIDField(null=True, db_index=True)
    # The record's model, as `app.model`.
    record_kind = models.CharField(max_length=100, blank=True)
    is_about_erased = models.BooleanField(default=False)

    class Meta:
        db_table = "audit_entry"
        ordering = ["-at", "-id"]
        indexes = [models.Index(fields=["clinic", "-at"]), models.Index(fields=["by", "-at"])]

    def __str__(self) -> str:
        return f"{self.get_action_display()} {self.what}".strip()

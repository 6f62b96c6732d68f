from django.db import models

from webapp.accounts.models import User


class InboxCount(models.Model):
    """What the navigation shows, so that no other page has to count."""

    # Past this it says only that there are more.
    MOST = 99

    member = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    total = models.PositiveIntegerField()
    urgent = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.total} waiting"


class OwnerEmail(models.Model):
    """One email to the owner of one urgent item. Its key is a hash, and leads to no patient."""

    key = models.CharField(max_length=64, primary_key=True)
    member = models.ForeignKey(User, models.CASCADE, related_name="+")
    # No worker tries it before this.
    due_at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.key

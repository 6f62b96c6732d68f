from django.db import models

from webapp.accounts.models import User
from webapp.core.models import Record


class Token(Record):
    """Lets a program act as one member. Only its hash is kept, and revoking it deletes the row."""

    member = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=80)
    token_hash = models.CharField(max_length=64, unique=True)
    may_write = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
    last_used_on = models.DateField(null=True)

    class Meta:
        ordering = ["-created_at"]

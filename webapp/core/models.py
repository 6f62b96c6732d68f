import uuid

from django.db import models


class Record(models.Model):
    """A row whose id is safe to put in a URL, a file name or a log."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.pk}"


class SentForm(models.Model):
    """A form that was posted. It names nobody, and its answer is encrypted."""

    class State(models.TextChoices):
        RUNNING = "running"
        REDIRECTED = "redirected"
        SHOWN = "shown"
        # Its page is no longer kept.
        EXPIRED = "expired"
        FAILED = "failed"

    key = models.CharField(max_length=64, primary_key=True)
    sent_at = models.DateTimeField(db_index=True)
    state = models.CharField(max_length=16, choices=State, default=State.RUNNING, db_index=True)
    answer = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.key

from uuid import UUID

from django.db import models
from django.db.models import Sum
from django.utils import timezone

from ml.audio.container import MAX_BYTES
from webapp.accounts.models import Clinic, User
from webapp.core.models import Record


class Link(Record):
    """Lets in a person who has no account. Only its token's hash is kept.

    Each purpose is a subclass that points to whom the link is for. So a token opens nothing of
    another purpose, and erasing the person erases their links and uploads.
    """

    # The largest file, and all that one link may send: five of those, or months of home videos.
    FILE_BYTES = MAX_BYTES
    TOTAL_BYTES = 5 * MAX_BYTES

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)
    issued_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    # Blank unless it shows something of a record. See `webapp.portal.codes`.
    code_hash = models.CharField(max_length=128, blank=True, db_default="")

    # Known only in the request that issued the link, or that came by it.
    token = ""
    # Known only in the request that made it.
    code = ""

    @property
    def has_code(self) -> bool:
        return bool(self.code_hash)

    @property
    def is_live(self) -> bool:
        return self.revoked_at is None and self.expires_at > timezone.now()

    @property
    def series_id(self) -> UUID:
        """The same for a link that replaces this one, so a browser finds what it has not sent."""
        return self.pk

    @property
    def file_bytes(self) -> int:
        return self.FILE_BYTES

    def room_bytes(self) -> int:
        return self.TOTAL_BYTES - bytes_of(self.uploads.all())


class Device(Record):
    """A browser in which a link's code was typed."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="devices")
    token_hash = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["link", "token_hash"], name="one_device_a_token")
        ]


class Upload(Record):
    """A file that arrives in parts. The row outlives them, so that a repeat is known as one."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="uploads")
    # The browser's name for the file.
    key = models.CharField(max_length=100)
    # What it is a recording of, such as a task.
    slot = models.CharField(max_length=16, blank=True)
    size = models.PositiveBigIntegerField()
    received = models.PositiveBigIntegerField(default=0)
    touched_at = models.DateTimeField(default=timezone.now)
    # Set while one request joins the parts, so that another waits.
    joining_until = models.DateTimeField(null=True)
    is_accepted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["link", "key"], name="one_upload_a_key")]


class Part(Record):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    offset = models.PositiveBigIntegerField()
    file = models.FileField(max_length=200)

    class Meta:
        ordering = ["offset"]


class RateLimit(models.Model):
    """How often something was done in one window of time. The key is a keyed hash."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "portal_tally"

    def __str__(self) -> str:
        return self.key


def bytes_of(uploads: models.QuerySet[Upload]) -> int:
    """Only what has arrived, so that announcing a large file takes nobody's room."""
    return uploads.aggregate(total=Sum("received", default=0))["total"]

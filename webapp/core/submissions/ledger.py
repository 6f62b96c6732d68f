"""Which forms were sent, and how each was answered.

An answer can hold links, recovery codes or a sign-in's cookie. So it is encrypted with a key made
from the form's own key and content, which the server does not keep.
"""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from dataclasses import asdict, dataclass
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from webapp.core.models import SentForm

State = SentForm.State

# A browser can restore a tab, and offer to send its form again, long after it was closed.
REMEMBERED_FOR = timedelta(days=30)
# Time to print a page of links or codes.
SECRETS_KEPT_FOR = timedelta(hours=1)
# A repeat holds one of the server's threads while it waits for the first to end.
PATIENCE = timedelta(seconds=30)
POLL_SECONDS = 0.05
# With its name and size, enough to tell one chosen file from another.
FILE_BYTES_COMPARED = 2**16


@dataclass(frozen=True, slots=True)
class StoredResponse:
    status: int
    headers: dict[str, str]
    content: str
    member_id: str
    # The CSRF cookie that came with the post, and the cookies that it set.
    browser: str
    cookies: list[str]


class FormPost:
    """One form with one content. Going back and typing something else makes another."""

    def __init__(self, request: HttpRequest) -> None:
        digest = _digest(request)
        self._key = salted_hmac("sent form", digest, algorithm="sha256").hexdigest()
        secret = salted_hmac("sent form's answer", digest, algorithm="sha256").digest()
        self._cipher = Fernet(urlsafe_b64encode(secret))

    def claim(self) -> SentForm | None:
        """None if this is the first. Otherwise the first, once it has ended or is overdue."""
        while True:
            first = self._row.first()
            if first is None and self._insert():
                return None
            if first and (first.state != State.RUNNING or age_of(first) > PATIENCE):
                return first
            time.sleep(POLL_SECONDS)

    def release(self) -> None:
        """It did nothing, so it may be sent again."""
        self._row.delete()

    def note_failure(self) -> None:
        self._row.update(state=State.FAILED)

    @transaction.atomic
    def keep(self, answer: StoredResponse) -> None:
        state = State.REDIRECTED if "Location" in answer.headers else State.SHOWN
        sealed = self._cipher.encrypt(json.dumps(asdict(answer)).encode())
        self._row.update(state=state, answer=sealed.decode())
        _forget_old()

    def answer_of(self, first: SentForm) -> StoredResponse | None:
        if not first.answer or (first.state == State.SHOWN and age_of(first) > SECRETS_KEPT_FOR):
            return None
        return StoredResponse(**json.loads(self._cipher.decrypt(first.answer)))

    @property
    def _row(self) -> QuerySet[SentForm]:
        return SentForm.objects.filter(key=self._key)

    def _insert(self) -> bool:
        try:
            with transaction.atomic():
                SentForm.objects.create(key=self._key, sent_at=timezone.now())
        except IntegrityError:
            return False
        return True


def age_of(sent: SentForm) -> timedelta:
    return timezone.now() - sent.sent_at


def _forget_old() -> None:
    now = timezone.now()
    SentForm.objects.filter(sent_at__lt=now - REMEMBERED_FOR).delete()
    pages = SentForm.objects.filter(state=State.SHOWN, sent_at__lt=now - SECRETS_KEPT_FOR)
    pages.update(state=State.EXPIRED, answer="")


def _digest(request: HttpRequest) -> bytes:
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    digest = hashlib.sha256(json.dumps([request.get_full_path(), fields]).encode())
    for name in sorted(request.FILES):
        for file in request.FILES.getlist(name):
            digest.update(json.dumps([name, file.name, file.size]).encode())
            digest.update(file.read(FILE_BYTES_COMPARED))
            file.seek(0)
    return digest.digest()

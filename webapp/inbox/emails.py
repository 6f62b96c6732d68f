"""One email for each urgent item, to its owner. It says nothing of what or whom it is about."""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import User
from webapp.core import mail
from webapp.inbox.kinds import KINDS
from webapp.inbox.models import OwnerEmail
from webapp.inbox.owners import Owners
from webapp.triage.models import Alert

SUBJECT = "Something in your Hearken inbox needs you"
# Also how long one worker has an email to itself. It is well past the mail server's timeouts.
RETRY_AFTER = timedelta(minutes=5)
# Strangers can refer. The rest go in the next hour.
MOST_AN_HOUR = 30
# Older comments, such as those that an upgrade finds, only wait in the inbox.
NEWS_FOR = timedelta(days=14)


def send_due(owners: Owners) -> None:
    for member, keys in _urgent_items(owners).items():
        own = OwnerEmail.objects.filter(member=member)
        known = set(own.values_list("key", flat=True))
        new = [OwnerEmail(key=k, member=member, due_at=timezone.now()) for k in keys - known]
        OwnerEmail.objects.bulk_create(new, ignore_conflicts=True)
        room = MOST_AN_HOUR - own.filter(sent_at__gt=timezone.now() - timedelta(hours=1)).count()
        unsent = own.filter(sent_at=None, due_at__lte=timezone.now()).order_by("due_at")
        due = [key for key in unsent.values_list("key", flat=True) if key in keys]
        for key in due[: max(room, 0)]:
            if _claim(key) and not _send(key, member):
                break
        # Not at once, since another worker may know of an item that is newer than this list.
        old = own.filter(due_at__lt=timezone.now() - timedelta(days=1))
        for key in set(old.values_list("key", flat=True)) - keys:
            own.filter(key=key).delete()


def _urgent_items(owners: Owners) -> dict[User, set[str]]:
    """By owner. An item that passes to someone else is news to them."""
    found: dict[User, set[str]] = {each: set() for each in owners.able.values()}
    # A lead or an admin, and so someone who sees them all.
    if lead := owners.fallback:
        for kind in (each for each in KINDS if each.is_urgent):
            waiting = kind.waiting(lead)
            # A referral is news each time that it joins the queue.
            since = "waiting_since"
            if waiting.model is Alert:
                since = "created_at"
                waiting = waiting.filter(created_at__gt=timezone.now() - NEWS_FOR)
            keys = kind.layout.owner_keys(lead.clinic)
            for pk, at, *named in waiting.values_list("pk", since, *keys):
                owner = owners.first_of(named) or lead
                found[owner].add(hashlib.sha256(f"{pk} {at} {owner.pk}".encode()).hexdigest())
    return found


def _claim(key: str) -> bool:
    due = OwnerEmail.objects.filter(key=key, sent_at=None, due_at__lte=timezone.now())
    return bool(due.update(due_at=timezone.now() + RETRY_AFTER))


def _send(key: str, member: User) -> bool:
    url = settings.HEARKEN_URL and settings.HEARKEN_URL + reverse("inbox")
    was_sent = mail.send(member.email, SUBJECT, render_to_string("inbox/email.txt", {"url": url}))
    if was_sent:
        OwnerEmail.objects.filter(key=key).update(sent_at=timezone.now())
    return was_sent

"""Recordings in the room that nobody stopped."""

from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.live.models import SILENT_AFTER, LiveRecording
from webapp.patients.access import visible_to


def interrupted(user: User) -> QuerySet[LiveRecording]:
    begun = LiveRecording.unfinished().filter(visible_to(user, "patient")).exclude(received=0)
    return begun.exclude(live_at__gt=timezone.now() - SILENT_AFTER)


def shown(recordings: QuerySet[LiveRecording]) -> QuerySet[LiveRecording]:
    return recordings.select_related("patient")

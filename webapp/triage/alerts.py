"""What a family writes, and a sharp rise in their ratings, waits until a person has read it."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from statistics import median

from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.history.models import DailyRating, Topic
from webapp.history.weeks import DAYS, days_ending
from webapp.triage.models import Alert, AlertKind, FamilyLink, Referral

# Ratings differ by a point or two from one ordinary day to the next.
SHARP_RISE = 3
# The usual level is the median of the last seven ratings, if they are as recent as this.
USUAL_WITHIN = timedelta(days=14)


def unread(alerts: QuerySet[Alert]) -> QuerySet[Alert]:
    return alerts.filter(read_at=None)


def mark_read(alerts: QuerySet[Alert], *, by: User) -> int:
    """How many had not been read. The first reader stays on record."""
    return unread(alerts).update(read_at=timezone.now(), read_by=by)


def note_comment(link: FamilyLink, day: date, text: str) -> None:
    """The same words are a new comment once the earlier ones have been read."""
    same = {"patient": link.patient, "link": link, "date": day, "text": text}
    if not unread(Alert.objects.filter(**same)).exists():
        Alert.objects.create(kind=AlertKind.COMMENT, **same)


def note_remarks(referral: Referral) -> None:
    Alert.objects.create(
        kind=AlertKind.REMARKS,
        patient=referral.patient,
        referral=referral,
        date=timezone.localdate(),
        text=referral.remarks,
    )


def note_rises(link: FamilyLink) -> None:
    """Judges the whole week again, since one day's rating moves the usual level of later days."""
    first = days_ending(timezone.localdate())[0]
    ratings = link.patient.daily_ratings.filter(
        rater=link.rater, topic=Topic.SEVERITY, scale=link.scale, date__gte=first - USUAL_WITHIN
    )
    by_day = {rating.date: rating for rating in ratings}
    rises = link.patient.alerts.filter(kind=AlertKind.RISE, link__rater=link.rater)
    week = rises.filter(date__gte=first, link__scale=link.scale)
    # A slip of the finger that was put right before anyone read of it.
    for alert in unread(week):
        if alert.date in by_day and by_day[alert.date].value != alert.value:
            alert.delete()
    for rating, usual in _sharp_rises(list(by_day.values())):
        since = (rating.date - timedelta(days=DAYS), rating.date + timedelta(days=DAYS))
        is_known = rises.filter(date__range=since, value__gte=rating.value).exists()
        if rating.date >= first and rating.added_by_id is None and not is_known:
            Alert.objects.create(
                kind=AlertKind.RISE,
                patient=link.patient,
                link=link,
                date=rating.date,
                value=rating.value,
                text=f"Severity {rating.value}, up from a usual {usual:g}, "
                f"on the scale of {rating.get_scale_display()}.",
            )


def _sharp_rises(ratings: Sequence[DailyRating]) -> Iterator[tuple[DailyRating, float]]:
    """Each with the usual level before it. `ratings` are one a day, in order."""
    for place, rating in enumerate(ratings):
        before = ratings[:place][-DAYS:]
        recent = [each.value for each in before if rating.date - each.date <= USUAL_WITHIN]
        if recent and rating.value - median(recent) >= SHARP_RISE:
            yield rating, median(recent)

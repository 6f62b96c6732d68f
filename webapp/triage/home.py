"""A home link's daily ratings, and what it shows on a device where its code was typed."""

from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from webapp.charts import series
from webapp.history import weeks
from webapp.history.models import DailyRating, Goal, GoalRating, GoalStatus, Topic
from webapp.patients.models import Patient
from webapp.triage import alerts
from webapp.triage.models import Alert, AlertKind, FamilyLink

# As many as fit a phone's screen, with the first for comparison.
LATEST_RESULTS = 5


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    ratings: list[DailyRating]
    comments: list[Alert]


@dataclass(frozen=True, slots=True)
class OwnWeek:
    # Today first.
    days: list[Day]
    rows: list[weeks.Row]


def open_days(*, sees_week: bool) -> list[date]:
    """Those that can be rated, today first. Without the code, a week cannot be written over."""
    days = weeks.days_ending(timezone.localdate())[::-1]
    return days if sees_week else days[:2]


@transaction.atomic
def rate(link: FamilyLink, day: date, values: dict[Topic, int], comment: str = "") -> bool:
    """A topic has one rating a day from home, whichever link gives it. True if one is changed."""
    Patient.objects.select_for_update(no_key=True).get(pk=link.patient_id)
    sent = {Topic(each.topic): each for each in sent_from_home(link, day)}
    is_correction = any(topic in sent and sent[topic].value != values[topic] for topic in values)
    for topic, value in values.items():
        new = DailyRating(patient=link.patient, date=day, rater=link.rater, topic=topic)
        rating = sent.setdefault(topic, new)
        rating.scale, rating.value = "" if topic is Topic.PRACTICE else link.scale, value
        rating.save()
    if comment:
        alerts.note_comment(link, day, comment)
        if first := next(iter(sent.values()), None):
            DailyRating.objects.filter(pk=first.pk).update(comment=comment)
    if Topic.SEVERITY in values:
        alerts.note_rises(link)
    return is_correction


def sent_from_home(link: FamilyLink, day: date) -> QuerySet[DailyRating]:
    return link.patient.daily_ratings.filter(date=day, rater=link.rater, added_by=None)


def own_week(link: FamilyLink) -> OwnWeek:
    """Its rater's answers to what it asks now, and only the comments that came by this link."""
    days = open_days(sees_week=True)
    ratings = link.patient.daily_ratings.filter(
        rater=link.rater, topic__in=link.topics, scale__in=[link.scale, ""], date__in=days
    )
    rows = weeks.week_of(ratings, days[0]).rows
    cells = [cell for row in rows for cell in row.cells if cell]
    comments = link.alerts.filter(kind=AlertKind.COMMENT, date__in=days).order_by("created_at")
    return OwnWeek(
        [
            Day(day, [r for r in cells if r.date == day], [c for c in comments if c.date == day])
            for day in days
        ],
        rows,
    )


def shared_goals(link: FamilyLink) -> list[Goal]:
    if not link.shares_goals:
        return []
    ratings = Prefetch("ratings", GoalRating.objects.filter(added_by__is_student=False))
    return list(link.patient.goals.exclude(status=GoalStatus.SET_ASIDE).prefetch_related(ratings))


def shared_progress(link: FamilyLink) -> list[list[series.Point]]:
    """Signed samples alone. A list for each task and counting rule, since only those compare."""
    if not link.shares_progress:
        return []
    alike: dict[tuple[str, bool], list[series.Point]] = {}
    for point in series.of(link.patient, signed_only=True, with_ratings=False).points:
        if point.is_signed and point.syllables:
            alike.setdefault((point.task, point.count_word_repetitions), []).append(point)
    return [[first, *later[-LATEST_RESULTS:]] for first, *later in alike.values()]

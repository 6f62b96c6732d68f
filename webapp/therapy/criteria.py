"""Whether a child's ratings meet their programme's criteria. It changes nothing: people decide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import takewhile

from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.utils import timezone

from ml.terms import worded
from webapp.core.formatting import day
from webapp.history.models import DailyRating, Rater, Topic
from webapp.history.weeks import DAYS, days_ending, eve_of
from webapp.patients.models import CareStatus, Patient
from webapp.recordings.models import Place, Sample
from webapp.recordings.services import visits_of
from webapp.therapy.models import Criteria


@dataclass(frozen=True, slots=True)
class VisitCheck:
    date: date
    # The parent's, for the seven days before the visit.
    week: list[DailyRating | None]
    clinicians: DailyRating | None
    # In words, each way in which the visit falls short.
    shortfalls: list[str]

    @property
    def is_met(self) -> bool:
        return not self.shortfalls


@dataclass(frozen=True, slots=True)
class PlannedVisit:
    date: date
    weeks_after: int


@dataclass(frozen=True, slots=True)
class Maintenance:
    began: date
    done: list[VisitCheck]
    planned: list[PlannedVisit]
    # By their discharge.
    has_ended: bool = False


@dataclass(frozen=True, slots=True)
class CriteriaCheck:
    criteria: Criteria
    # The latest visits, as many as the criteria ask for.
    visits: list[VisitCheck]
    maintenance: Maintenance | None
    # Today's visit is left out until the clinician has rated it.
    awaits_rating: bool

    @property
    def met_running(self) -> int:
        return len(list(takewhile(lambda visit: visit.is_met, reversed(self.visits))))

    @property
    def is_met(self) -> bool:
        return self.met_running >= self.criteria.visits_running

    @property
    def shown_visits(self) -> list[VisitCheck]:
        return (self.maintenance and self.maintenance.done) or self.visits

    @property
    def summary(self) -> str:
        return (
            self._so_far + " Today’s session is not yet rated by a clinician." * self.awaits_rating
        )

    @property
    def _so_far(self) -> str:
        if self.maintenance and self.maintenance.has_ended:
            done = self.maintenance.done
            met = f"{sum(each.is_met for each in done)} of {len(done)} session{pluralize(done)}"
            spell = f"In maintenance from {day(self.maintenance.began)} until discharge"
            return f"{spell}, with the targets met at {met}." if done else f"{spell}."
        if self.maintenance and self.maintenance.done:
            gaps = len(self.criteria.weeks_between_visits)
            passed = gaps - len(self.maintenance.planned)
            return (
                f"In maintenance since {day(self.maintenance.began)}, with the targets met at "
                f"{passed} of its {gaps} session{pluralize(gaps)}."
            )
        needed = self.criteria.visits_running
        began = f" Maintenance began on {day(self.maintenance.began)}." if self.maintenance else ""
        return (
            f"The criteria for maintenance are {'met' if self.is_met else 'not met'}: "
            f"{self.met_running} of {needed} session{pluralize(needed)} running.{began}"
        )


def criteria_of(patient: Patient) -> Criteria | None:
    rows = Criteria.objects.select_related("programme")
    return rows.filter(programme=patient.programme_id).first() if patient.programme_id else None


def check(patient: Patient, until: date) -> CriteriaCheck | None:
    """As things stood on that day. None unless their programme has criteria."""
    criteria = criteria_of(patient)
    if criteria is None:
        return None
    days, today = _visit_days(patient, until), timezone.localdate()
    rated_today = patient.daily_ratings.filter(
        date=today, rater=Rater.CLINICIAN, topic=Topic.SEVERITY
    ).exclude(DailyRating.STUDENTS_OWN)
    if awaits_rating := today in days and not rated_today.exists():
        days.remove(today)
    changes = list(patient.status_changes.filter(date__lte=until)[:2])
    ended = changes.pop(0).date if changes and changes[0].status == CareStatus.DISCHARGED else None
    began = changes[0].date if changes and changes[0].status == CareStatus.MAINTENANCE else None
    latest = days[-criteria.visits_running :]
    since = [each for each in days if began and began < each <= (ended or until)]
    checks = _checks(patient, criteria, sorted({*latest, *since}))
    maintenance = _maintenance(criteria, began, [checks[each] for each in since]) if began else None
    if maintenance and ended:
        maintenance = replace(maintenance, planned=[], has_ended=True)
    return CriteriaCheck(criteria, [checks[each] for each in latest], maintenance, awaits_rating)


def _visit_days(patient: Patient, until: date) -> list[date]:
    """An unrated session with a sample from home was begun just to file it, and is no visit."""
    rated = patient.daily_ratings.filter(rater=Rater.CLINICIAN).values("date")
    from_home = Sample.everything.filter(session__patient=patient, place=Place.HOME)
    visits = visits_of(patient).filter(Q(date__in=rated) | ~Q(pk__in=from_home.values("session")))
    return sorted(set(visits.filter(date__lte=until).values_list("date", flat=True)))


def _checks(patient: Patient, criteria: Criteria, days: Sequence[date]) -> dict[date, VisitCheck]:
    if not days:
        return {}
    span = days[0] - timedelta(days=DAYS), days[-1]
    ratings = patient.daily_ratings.filter(topic=Topic.SEVERITY, date__range=span)
    rated = {(each.rater, each.date): each for each in ratings.exclude(DailyRating.STUDENTS_OWN)}
    checks = {}
    for visit in days:
        week = [rated.get((Rater.PARENT, each)) for each in days_ending(eve_of(visit))]
        own = rated.get((Rater.CLINICIAN, visit))
        checks[visit] = VisitCheck(visit, week, own, _shortfalls(criteria, week, own))
    return checks


def _shortfalls(
    criteria: Criteria, week: Sequence[DailyRating | None], clinicians: DailyRating | None
) -> list[str]:
    steps = [each.steps_above_lowest for each in week if each]
    too_high, clear = sum(each > criteria.parent_highest for each in steps), steps.count(0)
    found = []
    if len(steps) < criteria.days_rated:
        found.append(f"{len(steps)} of {DAYS} days rated")
    if too_high:
        found.append(f"{too_high} day{pluralize(too_high)} above the target")
    if steps and clear < criteria.days_without_stuttering:
        found.append(worded(f"{clear} day{pluralize(clear)} with no stuttering"))
    if clinicians is None:
        found.append("no clinician’s rating")
    elif clinicians.steps_above_lowest > criteria.clinician_highest:
        found.append("clinician’s rating above the target")
    return found


def _maintenance(criteria: Criteria, began: date, done: list[VisitCheck]) -> Maintenance:
    """A visit that falls short is followed by the same gap again."""
    when, planned = done[-1].date if done else began, []
    for weeks in criteria.weeks_between_visits[sum(visit.is_met for visit in done) :]:
        when += timedelta(weeks=weeks)
        planned.append(PlannedVisit(when, weeks))
    return Maintenance(began, done, planned)

"""An assessment as it stands, before anybody signs it."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from datetime import timedelta

from django.db.models import BooleanField, Exists, Expression, ExpressionWrapper, Field
from django.utils.text import capfirst

from ml.report.content import Account, Judgement, Report, VisitLines
from webapp.assessment import counts, outcomes
from webapp.assessment.models import Assessment
from webapp.core import locks
from webapp.history.weeks import DAYS
from webapp.patients.models import PatientSession
from webapp.review.models import SignOff
from webapp.review.result import SampleResult
from webapp.therapy.case_note import around_visit


def assessment_of(session: PatientSession) -> Assessment:
    """Unsaved, if nothing has been written."""
    return Assessment.objects.filter(session=session).first() or _begun(session)


def held(session: PatientSession) -> Assessment:
    """Saved, and nobody else's to write or sign until the transaction ends."""
    locks.hold(f"assessment {session.pk}")
    assessment = assessment_of(session)
    if assessment._state.adding:
        assessment.save()
    return assessment


def report_of(
    session: PatientSession, assessment: Assessment, results: Sequence[SampleResult]
) -> Report:
    """Without its charts, which take a whole history to draw."""
    judgement = Judgement(assessment.get_level_display(), assessment.narrative)
    return replace(
        counts.draft(session, results),
        account=Account(**{each.name: getattr(assessment, each.name) for each in fields(Account)}),
        judgements=(judgement,) if judgement != Judgement() else (),
        tap_totals=counts.tap_totals(session),
        ratings=tuple(outcomes.ratings(session)),
        scores=tuple(outcomes.scores(session)),
        goals=tuple(outcomes.goals(session)),
        worksheet=tuple(_worksheet(assessment)),
        visit=_visit_lines(session),
        left_out=session.samples.count() - len(results),
    )


def is_empty(report: Report) -> bool:
    measured = (report.samples, report.tap_totals, report.ratings, report.scores, report.worksheet)
    return not (any(measured) or report.judgements or report.account != Account())


def has_entries(session: PatientSession) -> Expression:
    """Without any, a report with no assessment `is_empty`, and need not be made to tell."""
    patient, days = session.patient, (session.date - timedelta(days=DAYS), session.date)
    found = (
        Exists(session.samples.all())
        | Exists(session.tap_counts.all())
        | Exists(patient.daily_ratings.filter(date__range=days).exclude(scale=""))
        | Exists(patient.scores.filter(date__lte=session.date))
    )
    return ExpressionWrapper(found, BooleanField())


def _begun(session: PatientSession) -> Assessment:
    """From what was signed with its samples, before sessions had assessments."""
    versions = SignOff.objects.filter(sample__in=session.samples.all()).order_by("created_at")
    last = {
        each.sample_id: each for each in versions.defer(*SignOff.LARGE_FIELDS) if each.has_findings
    }
    levels = {each.level for each in last.values()} - {""}
    narratives = dict.fromkeys(each.narrative for each in last.values() if each.narrative)
    scores = (score for each in last.values() for score in each.impact_scores)
    return Assessment(
        session=session,
        level=levels.pop() if len(levels) == 1 else "",
        narrative="\n".join(narratives),
        impact="\n".join(dict.fromkeys(f"{each['name']}: {each['score']}" for each in scores)),
    )


def _visit_lines(session: PatientSession) -> VisitLines:
    note = around_visit(session)
    return VisitLines(**{each.name: tuple(getattr(note, each.name)) for each in fields(VisitLines)})


def _worksheet(assessment: Assessment) -> Iterator[tuple[str, str]]:
    for name in Assessment.WORKSHEET:
        field, value = Assessment._meta.get_field(name), getattr(assessment, name)
        if isinstance(field, Field) and value not in (None, ""):
            yield capfirst(str(field.verbose_name)), str(value)

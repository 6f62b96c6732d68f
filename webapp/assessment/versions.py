"""Which signed version of an assessment stands, and what has happened since it was signed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from uuid import UUID

from django.db.models import F, QuerySet

from ml.report.content import Report
from ml.terms import using
from webapp.accounts.models import User
from webapp.assessment import counts, drafting
from webapp.assessment.access import is_blind_to
from webapp.assessment.models import SignedAssessment
from webapp.patients.models import Patient, PatientSession
from webapp.review.models import SignOff
from webapp.review.result import SampleResult

SUPERSEDED = "SUPERSEDED. Version {} has taken the place of this one."
WITHDRAWN = "WITHDRAWN. A sample in this report has since been excluded, moved or deleted."
COUNTS_CHANGED = (
    "The session’s counts have changed since this was signed. The figures here are as they were."
)
DETAILS_CHANGED = (
    "The name, date of birth or session’s date has been corrected since this was signed. "
    "Those here are as they were."
)


def versions_of(session: PatientSession) -> QuerySet[SignedAssessment]:
    """Latest first, and none that was signed while the session was another patient's."""
    return session.signed_assessments.filter(patient=session.patient_id)


def standing(session: PatientSession) -> SignedAssessment | None:
    """The latest version, unless it rests on a sample that no longer counts."""
    latest = versions_of(session).first()
    return latest if latest and not _has_lost_a_sample(latest) else None


def findings_for(
    sign_off: SignOff, session: PatientSession, viewer: User
) -> SignOff | SignedAssessment:
    """What holds a signed sample's level and narrative. A sample that had its own keeps them."""
    signed = None if sign_off.has_findings or is_blind_to(viewer, session) else standing(session)
    return signed if signed and str(sign_off.sample_id) in signed.sample_versions else sign_off


def levels_of(patients: QuerySet[Patient]) -> dict[tuple[UUID, str], str]:
    """By the ids of the session and of each sample in its latest version."""
    signed = SignedAssessment.objects.filter(patient__in=patients, session__patient=F("patient"))
    rows = signed.order_by("version").values_list("session", "level", "sample_versions")
    latest = {session: (level, samples) for session, level, samples in rows}
    return {(key, each): level for key, (level, samples) in latest.items() for each in samples}


def report_of(signed: SignedAssessment, results: Sequence[SampleResult]) -> Report:
    """`results` are its session's, of now."""
    return replace(signed.report, notices=tuple(_notices(signed, results)))


def has_newer_draft(signed: SignedAssessment) -> bool:
    """Whether anything besides its counts has been written or entered since."""
    session = signed.session
    with using(signed.report.terms):
        draft = drafting.report_of(session, drafting.assessment_of(session), [])
    parts = attrgetter("account", "judgements", "ratings", "scores", "goals", "worksheet")
    return parts(draft) != parts(signed.report)


def _notices(signed: SignedAssessment, results: Sequence[SampleResult]) -> Iterator[str]:
    session, report = signed.session, signed.report
    later = versions_of(session).filter(version__gt=signed.version)
    if version := later.values_list("version", flat=True).first():
        yield SUPERSEDED.format(version)
        return
    signed_now = [each for each in results if each.sign_off]
    if _has_lost_a_sample(signed):
        yield WITHDRAWN
    elif (
        counts.sample_versions(signed_now) != signed.sample_versions
        or [each.title for each in counts.figures_of(signed_now)]
        != [each.title for each in report.figures]
        or counts.tap_totals(session)
        != tuple(replace(each, day=session.date) for each in report.tap_totals)
    ):
        yield COUNTS_CHANGED
    patient = session.patient
    if (patient.name, patient.birth_date, session.date) != (
        report.subject,
        report.born,
        report.day,
    ):
        yield DETAILS_CHANGED
    yield from (each for each in counts.corrections(signed_now) if each not in report.remarks)


def _has_lost_a_sample(signed: SignedAssessment) -> bool:
    held = list(signed.sample_versions)
    return bool(held) and signed.session.samples.filter(pk__in=held).count() < len(held)

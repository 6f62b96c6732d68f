"""Signing an assessment, which freezes the report that the signer was shown."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Max

from ml.report.content import Report
from ml.types import InputError
from webapp.accounts.models import User
from webapp.assessment import counts, drafting, outcomes
from webapp.assessment.models import STORED_REPORT, SignedAssessment
from webapp.patients.models import PatientSession
from webapp.review import countersigning
from webapp.review.models import SignOff
from webapp.review.result import SampleResult

CHANGED = (
    "The assessment changed while the page was open, so nothing was signed. "
    "Read it as it is now, and sign again."
)
NOTHING_TO_SIGN = "There is nothing to sign yet. Add a count or a rating, or write the assessment."
UNSIGNED_SAMPLES = "Every sample’s count must be signed first, or the sample excluded."


def state_of(session: PatientSession, report: Report) -> str:
    """A digest of a draft, and of the version that it would be."""
    return hashlib.sha256(
        STORED_REPORT.dump_json(report) + b"%d" % next_version(session)
    ).hexdigest()


def state_around_sample(session: PatientSession, report: Report) -> str:
    """The same, less what the page that signs a session's only sample has its own checks for."""
    rest = replace(report, samples=(), sections=(), judgements=(), remarks=())
    return state_of(session, replace(rest, left_out=len(report.samples) + report.left_out))


def next_version(session: PatientSession) -> int:
    return (session.signed_assessments.aggregate(last=Max("version"))["last"] or 0) + 1


def hindrance(report: Report, results: Sequence[SampleResult]) -> str:
    if drafting.is_empty(report):
        return NOTHING_TO_SIGN
    return "" if all(each.is_signed for each in results) else UNSIGNED_SAMPLES


@transaction.atomic
def sign(
    session: PatientSession,
    *,
    by: User,
    state: str,
    countersigns: str = "",
    amendment_reason: str = "",
) -> SignedAssessment:
    """`countersigns` is as for a sample's `sign_off`."""
    drafting.held(session)
    student_name = countersigning.settle(session, by=by, seen=countersigns)
    return _freeze(session, by, student_name, amendment_reason, state, state_of)


@transaction.atomic
def sign_with_sample(sign_off: SignOff, *, state: str) -> SignedAssessment:
    """In the transaction that signed a session's only sample, and in the same names."""
    session, by = sign_off.sample.session, sign_off.signed_by
    countersigning.settle(session, by=by)
    reason = sign_off.amendment_reason
    return _freeze(session, by, sign_off.student_name, reason, state, state_around_sample)


def _freeze(
    session: PatientSession,
    by: User,
    student_name: str,
    amendment_reason: str,
    state: str,
    digest: Callable[[PatientSession, Report], str],
) -> SignedAssessment:
    assessment = drafting.held(session)
    session = PatientSession.objects.select_related("patient__clinic").get(pk=session.pk)
    results = counts.results_of(session, by)
    report = drafting.report_of(session, assessment, results)
    if state != digest(session, report):
        raise InputError(CHANGED)
    if why := hindrance(report, results):
        raise InputError(why)
    version = next_version(session)
    return SignedAssessment.objects.create(
        patient=session.patient,
        session=session,
        version=version,
        signed_by=by,
        signer_name=by.name,
        signer_title=by.title,
        student_name=student_name,
        amendment_reason=amendment_reason if version > 1 else "",
        letterhead=session.patient.clinic.letterheads.only("pk", "clinic").first(),
        sample_versions=counts.sample_versions(results),
        level=assessment.level,
        # The charts are for every reader, so they have what the signer is rating blind.
        stored_report=STORED_REPORT.dump_python(
            outcomes.with_charts(report, session, viewer=None), mode="json"
        ),
    )

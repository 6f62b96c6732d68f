"""A clinic's records in the API's shapes. A blind rater gets only the draft, as on a page."""

from typing import Any

from ml.formats.analysis_json import measures_to_dict
from ml.measures import Measures
from ml.severity import Severity
from webapp.accounts.models import User
from webapp.assessment.models import SignedAssessment
from webapp.assessment.versions import findings_for
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample
from webapp.review.by_task import by_task
from webapp.review.models import SignOff
from webapp.review.result import SampleResult, result_of
from webapp.review.status import ReviewStatus

Json = dict[str, Any]


def sample(sample: Sample, viewer: User) -> Json:
    found = result_of(sample, viewer)
    return {**_state(sample), "result": found and _result(found, viewer)}


def session_results(session: PatientSession, viewer: User) -> Json:
    groups = by_task(session, viewer)
    pooled = [
        {
            **_figures(group.pooled.measures, group.pooled.severity, is_signed=group.is_signed),
            "task": group.samples[0].task,
            "sample_ids": [each.pk for each in group.samples if each.job.draft_id],
        }
        for group in groups
        if group.pooled
    ]
    samples = [_state(each) for group in groups for each in group.samples]
    return {"session": session, "samples": samples, "pooled": pooled}


def _state(sample: Sample) -> Json:
    part = {"start_ms": sample.part_start_ms, "end_ms": sample.part_end_ms}
    return {
        "id": sample.pk,
        "session_id": sample.session_id,
        "task": sample.task,
        "place": sample.place or None,
        "part": part if sample.is_part else None,
        "source": sample.source,
        "state": sample.job.status,
        "failure": sample.job.failure or None,
        "is_synthetic": sample.session.patient.is_demo,
        "page": sample.get_absolute_url(),
    }


def _result(found: SampleResult, viewer: User) -> Json:
    signed = found.sign_off
    signature = signed and {
        "by": signed.signer_name,
        "student": signed.student_name or None,
        "at": signed.signed_at,
        "version": signed.version,
        **_findings(findings_for(signed, found.sample.session, viewer)),
        "rules_version": signed.rules_version,
        "is_being_amended": found.status == ReviewStatus.AMENDING,
    }
    figures = _figures(found.measures, found.severity, is_signed=bool(signed))
    warnings = [*found.warnings, *filter(None, [found.record_change])]
    return {**figures, "signature": signature, "warnings": warnings}


def _findings(signed: SignOff | SignedAssessment) -> Json:
    return {"level": signed.level or None, "narrative": signed.narrative}


def _figures(measures: Measures, severity: Severity, *, is_signed: bool) -> Json:
    return {
        "status": "signed" if is_signed else "draft",
        "count_word_repetitions": measures.count_word_repetitions,
        "measures": measures_to_dict(measures),
        "severity": severity,
    }

"""Which report there is on a sample, on a session, or on two sessions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from django.utils import timezone

from ml.report import transcript, wording
from ml.report.content import Report, Section, TapTotal
from ml.report.document import Document, Transcript
from ml.report.readers import Reader, document_for
from webapp.accounts.models import User
from webapp.assessment import counts, drafting, outcomes, versions
from webapp.assessment.models import SignedAssessment
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample, Task
from webapp.review.result import SampleResult, result_of
from webapp.review.status import ReviewStatus, hidden_from

Item = TypeVar("Item")

AMENDING = "An amendment has been begun. This version stands until that is signed."


@dataclass(frozen=True, slots=True)
class Chosen:
    """A report, with the records that it was made from."""

    report: Report
    # The later one, of two.
    session: PatientSession
    results: Sequence[SampleResult]
    signed: SignedAssessment | None = None


def on_sample(sample: Sample, viewer: User) -> Chosen | None:
    """None, here and below, where there is nothing to report."""
    if not (found := result_of(sample, viewer)):
        return None
    session = sample.session
    signed = versions.standing(session) if found.sign_off else None
    if signed and signed.sample_versions == counts.sample_versions([found]):
        return on_version(signed, viewer)
    return Chosen(_noting_amendments(counts.as_signed(session, [found]), [found]), session, [found])


def on_version(signed: SignedAssessment, viewer: User) -> Chosen:
    results = counts.results_of(signed.session, viewer)
    held = counts.sample_versions(results).items() & signed.sample_versions.items()
    within = [each for each in results if str(each.sample_id) in dict(held)]
    report = _noting_amendments(versions.report_of(signed, results), within)
    if later := sum(not each.is_signed for each in results):
        report = replace(report, left_out=max(later, report.left_out))
    return Chosen(report, signed.session, within, signed)


def on_session(session: PatientSession, viewer: User, *, as_draft: bool = False) -> Chosen | None:
    """Its signed assessment, or else its signed counts alone, or else its draft."""
    if not as_draft and (signed := versions.standing(session)):
        return on_version(signed, viewer)
    results = counts.results_of(session, viewer)
    if not as_draft and (signed_counts := [each for each in results if each.is_signed]):
        report = _noting_amendments(counts.as_signed(session, signed_counts), signed_counts)
        taps = [f"{wording.tap_line(tap)} It is not signed." for tap in _qualified_taps(session)]
        left_out = session.samples.count() - len(signed_counts)
        report = replace(report, remarks=(*report.remarks, *taps), left_out=left_out)
        return Chosen(report, session, signed_counts)
    report = drafting.report_of(session, drafting.assessment_of(session), results)
    return None if drafting.is_empty(report) else Chosen(report, session, results)


def on_discharge(
    first: PatientSession, last: PatientSession, viewer: User, *, as_draft: bool = False
) -> Chosen | None:
    """The later session's report, with the earlier one's figures and ratings beside its own."""
    earlier, later = (on_session(each, viewer, as_draft=as_draft) for each in (first, last))
    if not (earlier or later):
        return None
    before, after = (
        chosen.report if chosen else counts.draft(session, [])
        for chosen, session in ((earlier, first), (later, last))
    )
    signatures = [
        replace(signature, subject=signature.subject or f"the session of {wording.day(each.date)}")
        for each, report in ((first, before), (last, after))
        for signature in report.signatures
    ]
    is_signed = all(chosen.report.is_signed for chosen in (earlier, later) if chosen)
    sessions = [
        (f"{which} session", dict(report.facts)["Session"])
        for which, report in (("Earlier", before), ("Later", after))
    ]
    report = replace(
        after,
        title="Discharge report",
        facts=(*(fact for fact in after.facts if fact[0] != "Session"), *sessions),
        account=replace(after.account, came_for=after.account.came_for or before.account.came_for),
        sections=tuple(_side_by_side(before, after)),
        left_out=before.left_out + after.left_out,
        signatures=tuple(signatures) if is_signed else (),
        samples=_joined(before.samples, after.samples),
        tap_totals=_joined(before.tap_totals, after.tap_totals),
        ratings=_joined(before.ratings, after.ratings),
        scores=_joined(before.scores, after.scores),
        remarks=_joined(before.remarks, after.remarks),
        notices=_joined(before.notices, after.notices),
    )
    results = [each for chosen in (earlier, later) if chosen for each in chosen.results]
    return Chosen(report, last, results, later.signed if later else None)


def charts_blind_work(chosen: Chosen, viewer: User) -> bool:
    """A signed chart has every earlier figure, and cannot be drawn again without one."""
    session, has_chart = (
        chosen.session,
        not all(each.is_of_ratings for each in chosen.report.charts),
    )
    blind = hidden_from(viewer).filter(session__patient=session.patient_id)
    return has_chart and blind.filter(session__date__lte=session.date).exists()


def document_of(
    chosen: Chosen,
    viewer: User,
    reader: Reader = Reader.COLLEAGUE,
    *,
    with_transcript: bool = False,
    with_charts: bool = True,
) -> Document:
    report, session, signed = chosen.report, chosen.session, chosen.signed
    if with_charts and not signed:
        report = outcomes.with_charts(report, session, viewer)
    letterhead = signed.letterhead if signed else session.patient.clinic.letterheads.first()
    return document_for(
        reader,
        report,
        timezone.localdate(),
        letterhead.printed if letterhead else None,
        _transcripts(chosen.results) if with_transcript else (),
    )


def _joined(earlier: tuple[Item, ...], later: tuple[Item, ...]) -> tuple[Item, ...]:
    return (*earlier, *(each for each in later if each not in earlier))


def _side_by_side(before: Report, after: Report) -> Iterator[Section]:
    for task in Task:
        sides = [
            [
                replace(each, title=each.title.replace(each.task, f"{which}, {wording.day(day)}"))
                for each in report.figures
                if each.task == task.label and (day := each.day)
            ]
            for which, report in (("Earlier", before), ("Later", after))
        ]
        if figures := (*sides[0], *sides[1]):
            yield Section(task.label, figures, list(map(len, sides)) == [1, 1])


def _qualified_taps(session: PatientSession) -> tuple[TapTotal, ...]:
    """A student's count enters a signed report only through an assessment."""
    has_students = session.tap_counts.filter(counted_by__is_student=True).exists()
    return () if has_students else counts.tap_totals(session)


def _noting_amendments(report: Report, results: Sequence[SampleResult]) -> Report:
    is_begun = any(each.status == ReviewStatus.AMENDING for each in results)
    return replace(report, notices=(*report.notices, AMENDING)) if is_begun else report


def _transcripts(results: Sequence[SampleResult]) -> Iterator[Transcript]:
    for each in results:
        alike = [other for other in results if other.session_id == each.session_id]
        title = counts.title_of(each, alike)
        yield transcript.marked(title, each.analysis, each.counted.breakdown)

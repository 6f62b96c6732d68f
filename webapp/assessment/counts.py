"""A session's samples and tap counts, as a report holds them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils import timezone

from ml.report import wording
from ml.report.content import (
    SUMMARY,
    TITLE,
    Figures,
    Judgement,
    Report,
    Section,
    Signature,
    Speech,
    TapTotal,
)
from webapp.accounts.models import User
from webapp.charts import series
from webapp.patients.models import PatientSession
from webapp.recordings.models import Place
from webapp.review.models import SignOff
from webapp.review.pooling import pool_by_task, pooled_severity
from webapp.review.result import SampleResult, result_of
from webapp.review.status import listed


def results_of(session: PatientSession, viewer: User) -> list[SampleResult]:
    samples = listed(session.samples.all())
    return [found for sample in samples if (found := result_of(sample, viewer))]


def sample_versions(results: Sequence[SampleResult]) -> dict[str, int]:
    return {str(each.sample_id): each.sign_off.version for each in results if each.sign_off}


def draft(session: PatientSession, results: Sequence[SampleResult]) -> Report:
    """On these samples alone."""
    patient, figures = session.patient, tuple(figures_of(results))
    return Report(
        title=TITLE,
        subject=patient.name,
        samples=tuple(_speech(each, results) for each in results),
        sections=(Section(SUMMARY, figures),) if figures else (),
        clinic=patient.clinic.name,
        born=patient.birth_date,
        record_number=patient.record_number,
        day=session.date,
        facts=(
            ("Languages", ", ".join(patient.languages) or "not recorded"),
            ("Session", f"{wording.day(session.date)}, {wording.age(session.age_months)}"),
            ("Seen by", session.clinician_name),
        ),
        remarks=tuple(corrections(results)),
        is_synthetic=patient.is_demo,
        terms=patient.clinic.terms,
    )


def as_signed(session: PatientSession, results: Sequence[SampleResult]) -> Report:
    """On samples with no assessment. It is signed if each of them is, and by their signers."""
    report = draft(session, results)
    signed = [(each.sign_off, title_of(each, results)) for each in results if each.sign_off]
    return replace(
        report,
        judgements=tuple(_judgement(each, title) for each, title in signed if each.has_findings),
        signatures=tuple(
            _signature(each, title if len(signed) > 1 else "")
            for each, title in signed
            if len(signed) == len(results)
        ),
    )


def tap_totals(session: PatientSession) -> tuple[TapTotal, ...]:
    points = series.points_of(PatientSession.objects.filter(pk=session.pk), [])
    return tuple(
        TapTotal(
            each.task.label,
            session.date,
            each.syllables,
            each.stuttered_syllables,
            each.count_word_repetitions,
        )
        for each in points
    )


def figures_of(results: Sequence[SampleResult]) -> Iterator[Figures]:
    """One for each task, and for each rule that its samples were counted under."""
    pools = pool_by_task(results)
    for each in pools:
        title = task = each.task.label
        if sum(other.task == each.task for other in pools) > 1:
            which = "with" if each.measures.count_word_repetitions else "without"
            title += f" ({which} word repetitions)"
        day = each.members[0].sample.session.date
        places = tuple(sorted({member.sample.place for member in each.members} - {""}))
        severity = pooled_severity(each)
        yield Figures(title, each.measures, severity, len(each.members), task, day, places)


def corrections(results: Sequence[SampleResult]) -> Iterator[str]:
    for each in results:
        if change := each.record_change:
            yield f"{title_of(each, results)}: {change.message}"


def title_of(result: SampleResult, among: Sequence[SampleResult]) -> str:
    sample = result.sample
    alike = [each.sample for each in among if each.task == sample.task]
    number = f" {alike.index(sample) + 1}" if len(alike) > 1 else ""
    title = f"{sample.get_task_display()}{number}, {wording.day(sample.session.date)}"
    title += f", {sample.place}" if sample.place in (Place.HOME, Place.CALL) else ""
    return title + (f" ({sample.part} of its recording)" if sample.is_part else "")


def _speech(result: SampleResult, among: Sequence[SampleResult]) -> Speech:
    sign_off = result.sign_off
    return Speech(
        title_of(result, among),
        result.sample.is_recording,
        wording.unquoted(result.warnings),
        _signature(sign_off) if sign_off else None,
        sign_off.how_checked if sign_off else "",
    )


def _signature(sign_off: SignOff, subject: str = "") -> Signature:
    return Signature(
        name=sign_off.signer_name,
        at=timezone.localtime(sign_off.signed_at),
        version=sign_off.version,
        student=sign_off.student_name,
        subject=subject,
        amendment_reason=sign_off.amendment_reason,
    )


def _judgement(sign_off: SignOff, title: str) -> Judgement:
    scores = tuple((each["name"], each["score"]) for each in sign_off.impact_scores)
    return Judgement(sign_off.get_level_display(), sign_off.narrative, title, scores)

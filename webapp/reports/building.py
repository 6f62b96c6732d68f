"""From a clinic's records to a report: on one sample, on a session, or on two sessions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils import timezone

from ml.report.content import SUMMARY, TITLE, Figures, Report, Section, Signature, Speech
from ml.report.wording import counted, day, figure
from webapp.accounts.models import User
from webapp.charts import chart, series
from webapp.core.formatting import age
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample, Task
from webapp.review.pooling import for_reporting, pool_by_task, pooled_severity
from webapp.review.result import SampleResult, result_of
from webapp.review.status import ReviewStatus, listed

# In the chart's own units, which makes its lettering about the size of the report's.
CHART_WIDTH = 700


@dataclass(frozen=True, slots=True)
class ReportOptions:
    viewer: User
    with_transcript: bool = False
    # Unsigned samples beside signed ones, which makes the whole report a draft.
    with_drafts: bool = False
    # The chart of the patient's history up to the report's date.
    with_history: bool = True


@dataclass(frozen=True, slots=True)
class _Chosen:
    results: Sequence[SampleResult]
    left_out: int = 0
    tap_counts: tuple[str, ...] = ()


def sample_report(sample: Sample, options: ReportOptions) -> Report | None:
    """None, here and below, where there is no result to report."""
    found = result_of(sample, options.viewer)
    return _of_session(sample.session, _Chosen([found]), options) if found else None


def session_report(session: PatientSession, options: ReportOptions) -> Report | None:
    chosen = _chosen([session], options)
    return _of_session(session, chosen, options) if chosen.results else None


def discharge_report(
    first: PatientSession, last: PatientSession, options: ReportOptions
) -> Report | None:
    chosen = _chosen([first, last], options)
    if not chosen.results:
        return None
    sections = []
    for task in Task:
        sides = [
            _figures(chosen, session, task, f"{which}, {day(session.date)}")
            for which, session in (("Earlier", first), ("Later", last))
        ]
        if figures := (*sides[0], *sides[1]):
            sections.append(Section(task.label, figures, list(map(len, sides)) == [1, 1]))
    facts = [
        ("Earlier session", f"{day(first.date)}, {_age(first)}"),
        ("Later session", f"{day(last.date)}, {_age(last)}"),
    ]
    return _report("Discharge report", last, chosen, sections, facts, options)


def _of_session(session: PatientSession, chosen: _Chosen, options: ReportOptions) -> Report:
    figures = tuple(each for task in Task for each in _figures(chosen, session, task, task.label))
    facts = [("Session", f"{day(session.date)}, {_age(session)}")]
    return _report(TITLE, session, chosen, [Section(SUMMARY, figures)], facts, options)


def _chosen(sessions: Sequence[PatientSession], options: ReportOptions) -> _Chosen:
    samples = [sample for session in sessions for sample in listed(session.samples.all())]
    every = [found for sample in samples if (found := result_of(sample, options.viewer))]
    results = for_reporting(every, with_drafts=options.with_drafts)
    return _Chosen(results, len(samples) - len(results), tuple(_tap_counts(sessions)))


def _tap_counts(sessions: Sequence[PatientSession]) -> Iterator[str]:
    for session in sessions:
        for count in session.tap_counts.all():
            yield (
                f"Counted live on {day(session.date)}, with no recording and no signature: "
                f"{count.task}, {figure(count.percent_ss)} %SS of "
                f"{counted(count.syllables, 'syllable')}."
            )


def _figures(chosen: _Chosen, session: PatientSession, task: Task, title: str) -> list[Figures]:
    """One for each rule that the session's samples of this task were counted under."""
    pools = [
        p for p in pool_by_task(chosen.results) if (p.session_id, p.task) == (session.pk, task)
    ]
    figures = []
    for each in pools:
        which = "with" if each.measures.count_word_repetitions else "without"
        named = f"{title} ({which} word repetitions)" if len(pools) > 1 else title
        figures.append(Figures(named, each.measures, pooled_severity(each), len(each.members)))
    return figures


def _report(
    title: str,
    latest: PatientSession,
    chosen: _Chosen,
    sections: Sequence[Section],
    facts: list[tuple[str, str]],
    options: ReportOptions,
) -> Report:
    patient, results = latest.patient, chosen.results
    is_signed = all(result.sign_off for result in results)
    samples = tuple(_speech(result, results) for result in results)
    corrected = (
        f"{sample.title}: {change.message}"
        for sample, result in zip(samples, results, strict=True)
        if (change := result.record_change)
    )
    history = (
        series.of(patient, viewer=options.viewer, signed_only=is_signed, until=latest.date)
        if options.with_history
        else series.History((), (), ())
    )
    return Report(
        title=title,
        subject=patient.name,
        printed=timezone.localdate(),
        samples=samples,
        sections=tuple(sections),
        clinic=patient.clinic.name,
        born=patient.birth_date,
        facts=(
            *([("Record number", patient.record_number)] if patient.record_number else []),
            ("Languages", ", ".join(patient.languages) or "not recorded"),
            *facts,
            ("Seen by", latest.clinician_name),
        ),
        remarks=(*corrected, *chosen.tap_counts),
        left_out=chosen.left_out,
        chart=chart.draw(history, width=CHART_WIDTH, on_page=True),
        chart_notes=tuple(f"{day(note.date)}: {note.text}" for note in history.notes),
        is_synthetic=patient.is_demo,
        with_transcript=options.with_transcript,
    )


def _speech(result: SampleResult, among: Sequence[SampleResult]) -> Speech:
    sample, sign_off = result.sample, result.sign_off
    alike = [
        each.sample
        for each in among
        if (each.sample.session.date, each.sample.task) == (sample.session.date, sample.task)
    ]
    number = f" {alike.index(sample) + 1}" if len(alike) > 1 else ""
    signature = None
    if sign_off:
        signature = Signature(
            name=sign_off.signatories,
            at=timezone.localtime(sign_off.signed_at),
            version=sign_off.version,
            level=sign_off.get_level_display(),
            narrative=sign_off.narrative,
            impact_scores=tuple((each["name"], each["score"]) for each in sign_off.impact_scores),
            amendment_reason=sign_off.amendment_reason,
            is_being_amended=result.status == ReviewStatus.AMENDING,
            how_checked=sign_off.how_checked,
        )
    title = f"{sample.get_task_display()}{number}, {day(sample.session.date)}"
    title += f" ({sample.part} of its recording)" if sample.is_part else ""
    return Speech(title, result.analysis, result.counted.breakdown, sample.is_recording, signature)


def _age(session: PatientSession) -> str:
    return "age unknown" if session.age_months is None else f"aged {age(session.age_months)}"

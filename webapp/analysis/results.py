"""The figures that pages show. All of them are derived, by `ml.measures` and `ml.severity`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ml.counting import counted_events
from ml.measures import EventClass, Measures, event_class, longest_stutters, measure, pool
from ml.severity import THRESHOLD_PERCENT_SS, Severity, assess
from ml.types import Analysis, Kind, Notice, Span
from webapp.accounts.models import Clinic
from webapp.analysis.kinds import KINDS, LONGER_WORD_REPETITION, KindStyle
from webapp.patients.models import PatientSession
from webapp.recordings.models import Sample, Task


@dataclass(frozen=True, slots=True)
class Summary:
    """What one sample, or several pooled, come to."""

    measures: Measures
    severity: Severity
    threshold: float = THRESHOLD_PERCENT_SS

    @property
    def scale_end(self) -> int:
        """Where the drawn scale ends: the first ten that leaves room for the interval."""
        _, high = self.measures.percent_ss_interval or (0, 0)
        return min(100, (int(high) // 10 + 1) * 10)


@dataclass(frozen=True, slots=True)
class Count:
    kind: Kind
    style: KindStyle
    number: int | None


@dataclass(frozen=True, slots=True)
class LongStutter:
    word: int
    text: str
    kinds: str
    span: Span


@dataclass(frozen=True, slots=True)
class Result:
    summary: Summary
    stutter_like: list[Count]
    typical: list[Count]
    longest: list[LongStutter]
    # Events after which speech broke off, which are shown and are in no measure.
    uncounted: int
    miscues: dict[str, int]
    warnings: list[Notice]


@dataclass(frozen=True, slots=True)
class TaskGroup:
    label: str
    samples: list[Sample]
    analysed: int
    pooled: Summary | None


def result_of(analysis: Analysis, session: PatientSession) -> Result:
    rule = session.patient.clinic.count_word_repetitions
    summary = _summarise(measure(analysis, count_word_repetitions=rule), [analysis], session)
    counts = _counts(analysis, summary.measures)
    notices = [*analysis.warnings, *summary.severity.cautions]
    return Result(
        summary=summary,
        stutter_like=[count for count in counts if count.style.is_stutter_like],
        typical=[count for count in counts if not count.style.is_stutter_like],
        longest=[
            LongStutter(
                stutter.word,
                analysis.words[stutter.word].text,
                ", ".join(KINDS[event.kind].name.lower() for event in stutter.events),
                stutter.span,
            )
            for stutter in longest_stutters(analysis)
        ],
        uncounted=sum(event.word is None for event in analysis.events),
        miscues=dict(Counter(miscue.kind.value for miscue in analysis.miscues)),
        # The pipeline and the severity rules can both warn of a short sample.
        warnings=list({notice.message: notice for notice in notices}.values()),
    )


def by_task(session: PatientSession, clinic: Clinic) -> list[TaskGroup]:
    samples = session.samples.select_related("job__draft").defer("job__draft__peaks")
    groups = []
    for task in Task:
        members = [sample for sample in samples if sample.task == task]
        if not members:
            continue
        analyses = [sample.job.draft.analysis for sample in members if sample.job.draft]
        each = [measure(a, count_word_repetitions=clinic.count_word_repetitions) for a in analyses]
        pooled = _summarise(pool(each), analyses, session) if each else None
        groups.append(TaskGroup(task.label, members, len(analyses), pooled))
    return groups


def _summarise(
    measures: Measures, analyses: Iterable[Analysis], session: PatientSession
) -> Summary:
    codes = {warning.code for analysis in analyses for warning in analysis.warnings}
    assessment = assess(
        measures,
        age_months=session.age_months,
        languages=session.patient.languages,
        # Voices are not told apart, so it is not known that there are several. Pages say so.
        voices_confirmed=True,
        other_language="other_language" in codes,
    )
    return Summary(measures, assessment)


def _counts(analysis: Analysis, measures: Measures) -> list[Count]:
    """By kind, with word repetitions split by class so that each group adds up to its total."""
    longer = sum(
        event.kind is Kind.WORD_REPETITION and event_class(analysis, event) is EventClass.TYPICAL
        for event, _ in counted_events(analysis)
    )
    numbers = dict(measures.counts)
    words = numbers[Kind.WORD_REPETITION]
    numbers[Kind.WORD_REPETITION] = None if words is None else words - longer
    return [
        Count(Kind.WORD_REPETITION, LONGER_WORD_REPETITION, None if words is None else longer),
        *(Count(kind, style, numbers[kind]) for kind, style in KINDS.items()),
    ]

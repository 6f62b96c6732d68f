"""Figures in words, for a reader who is not a speech clinician."""

from collections.abc import Iterator
from datetime import date

from ml.measures import Measures
from ml.report.content import Figures, Report, Section, Signature
from ml.severity import (
    FEWEST_SYLLABLES,
    SHORT_SAMPLE,
    THRESHOLD_PERCENT_SS,
    Range,
    is_above_threshold,
    size_warning,
)
from ml.types import Kind, Notice

NOT_MEASURED = "not measured"
NO_DIAGNOSIS = "Hearken screens and measures. It does not diagnose."
SYNTHETIC = "The voice is synthetic, and no real person is described."
OVERRULED = "Voluntary, or judged not stuttered"
LOW_COUNT = "A low count does not rule out stuttering."
DRAFT_INTERVAL = (
    "A draft interval allows for the software's errors as well as the sample's size, and is meant "
    "to hold a person's count nine times in ten."
)

# These warnings quote the transcript, which a report holds only on request.
_QUOTING = {
    "unmarked_repetitions": "The transcript repeats words, but marks no repetition.",
    "patient_guessed": "The speaker who talks most was taken as the patient.",
    "notes_left_out": "Notes in brackets were not counted as speech.",
}


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def figure(value: float | None, decimals: int = 1) -> str:
    return NOT_MEASURED if value is None else f"{value:,.{decimals}f}"


def seconds(milliseconds: float | None) -> str:
    return NOT_MEASURED if milliseconds is None else f"{milliseconds / 1000:.1f} s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def kind_name(kind: Kind) -> str:
    return kind.replace("part_", "part-").replace("_", " ")


def kind_count(measures: Measures, kind: Kind) -> str:
    count = measures.named_counts[kind]
    if not measures.syllables or count is None:
        return NOT_MEASURED
    return f"{count:,}" if kind in measures.measured_kinds else f"at least {count:,}"


def overruled(measures: Measures) -> int:
    return sum(measures.overruled.values())


def interval(measures: Measures) -> str:
    ends = measures.shown_interval
    return f"{ends[0]:.1f} to {ends[1]:.1f}" if ends else NOT_MEASURED


def share(measures: Measures) -> str:
    if not measures.syllables:
        return "The sample has no syllables"
    return (
        f"{measures.stuttered_syllables:,} of {counted(measures.syllables, 'syllable')}, "
        f"{measures.interval_name} {interval(measures)}"
    )


def range_and_reason(figures: Figures) -> tuple[str, str]:
    """The range and what it means, or that there is none and why."""
    severity = figures.severity
    if severity.range is None:
        return "No severity range is given.", " ".join(each.message for each in severity.withheld)
    lies = "includes" if severity.range is Range.NEAR else f"lies wholly {severity.range}"
    return (
        f"{severity.range.capitalize()} the usual threshold of {THRESHOLD_PERCENT_SS:g} %SS.",
        f"The interval {lies} it.",
    )


def rule(measures: Measures) -> str:
    verb = "count" if measures.count_word_repetitions else "do not count"
    return f"One-syllable word repetitions {verb} towards %SS."


def change(section: Section) -> str:
    """How %SS moved between a comparison's two sessions."""
    first, last = (figures.measures for figures in section.figures)
    if first.count_word_repetitions != last.count_word_repetitions:
        return "The two were counted under different rules, so their %SS cannot be compared."
    if not (first.shown_interval and last.shown_interval):
        return "One of the two has no syllables, so no change can be given."
    lows, highs = zip(first.shown_interval, last.shown_interval, strict=True)
    verdict = (
        "The intervals overlap, so samples of this size may differ that much by chance."
        if max(lows) <= min(highs)
        else "The intervals do not overlap, though stuttering also varies from day to day."
    )
    unlike = first.measured_kinds != last.measured_kinds
    return (
        f"Stuttered syllables went from {figure(first.percent_ss)}% to {figure(last.percent_ss)}%. "
        + verdict
        + (" The same kinds of event were not looked for in both." if unlike else "")
    )


def remarks(report: Report) -> Iterator[str]:
    """Whatever bears on how far the figures can be trusted, each with what it is about."""
    every = [each.measures for section in report.sections for each in section.figures]
    if not all(map(is_above_threshold, every)):
        yield LOW_COUNT
    if any(each.percent_ss_draft_interval for each in every):
        yield DRAFT_INTERVAL
    if report.left_out:
        yield f"Left out of this report: {counted(report.left_out, 'sample')} not yet signed."
    yield from report.remarks
    found = [
        (each.title if len(report.sections) == 1 else f"{section.title}, {each.title}", notice)
        for section in report.sections
        for each in section.figures
        for notice in _cautions(each)
    ] + [
        (sample.title, notice)
        for sample in report.samples
        for notice in sample.analysis.warnings
        # A pool's size is judged as a whole.
        if notice.code != SHORT_SAMPLE
    ]
    for about, notice in found:
        message = _QUOTING.get(notice.code, notice.message)
        yield message if len(report.samples) == 1 else f"{about}: {message}"


def _cautions(figures: Figures) -> tuple[Notice, ...]:
    """The severity rules caution only where they give a range."""
    if figures.severity.range or figures.measures.syllables < FEWEST_SYLLABLES:
        return figures.severity.cautions
    return tuple(filter(None, [size_warning(figures.measures)]))


def signed(signature: Signature) -> str:
    at = signature.at
    return f"{day(at)} at {at:%H:%M} {at:%Z}, version {signature.version}"

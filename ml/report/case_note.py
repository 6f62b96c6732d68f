"""A few lines of plain text to paste into a patient's notes. They quote none of the speech."""

from collections.abc import Iterator

from ml.report import wording
from ml.report.content import SUMMARY, Figures, Report, Section, Speech
from ml.types import Kind


def case_note(report: Report) -> str:
    lines = [
        *([] if report.is_signed else ["DRAFT, not signed by a clinician."]),
        *([f"SYNTHETIC DEMO. {wording.SYNTHETIC}"] if report.is_synthetic else []),
        f"{report.title}: {report.subject}. "
        + " ".join(f"{name}: {value}." for name, value in report.facts),
        *(line for section in report.sections for line in _section(section)),
        " ".join([*wording.remarks(report), wording.NO_DIAGNOSIS]),
        *(line for sample in report.samples for line in _signed(sample, len(report.samples) > 1)),
    ]
    return "\n".join(lines)


def _section(section: Section) -> Iterator[str]:
    if section.title != SUMMARY:
        yield f"{section.title}. {wording.change(section) if section.is_comparison else ''}".strip()
    yield from map(_figures, section.figures)


def _figures(figures: Figures) -> str:
    measures = figures.measures
    if not measures.syllables:
        return f"{figures.title}: {wording.NOT_MEASURED}. {wording.share(measures)}."
    kinds = ", ".join(
        f"{wording.kind_name(kind)}s {wording.kind_count(measures, kind)}"
        for kind in Kind
        if measures.named_counts[kind] or kind is Kind.BLOCK
    )
    overruled = wording.overruled(measures)
    place, reasons = wording.range_and_reason(figures)
    pooled = f" ({figures.sample_count} samples pooled)" if figures.sample_count > 1 else ""
    return " ".join(
        [
            f"{figures.title}{pooled}: {wording.figure(measures.percent_ss)} %SS",
            f"({wording.share(measures)}).",
            place if figures.severity.range else f"{place} {reasons}",
            f"{kinds.capitalize()}.",
            *([f"{wording.OVERRULED}: {overruled}."] if overruled else []),
            f"Weighted SLD: {wording.figure(measures.weighted_sld)}.",
            f"Syllables a minute: {wording.figure(measures.syllables_per_minute, 0)}.",
            f"Mean of the three longest: {wording.seconds(measures.longest_three_ms)}.",
            wording.rule(measures),
        ]
    )


def _signed(sample: Speech, is_one_of_several: bool) -> Iterator[str]:
    if not (signature := sample.signature):
        return
    scores = [f"{name}: {score}." for name, score in signature.impact_scores]
    yield " ".join(
        [
            *([f"{sample.title}:"] if is_one_of_several else []),
            f"Signed by {signature.name}, {wording.signed(signature)}.",
            *([f"Clinician's level: {signature.level.lower()}."] if signature.level else []),
            *scores,
        ]
    )
    if signature.narrative:
        yield signature.narrative

"""A report as the lines of a SOAP note. They quote none of the speech."""

from collections.abc import Iterator

from ml.report import wording
from ml.report.content import SUMMARY, Figures, Judgement, Report, Section
from ml.terms import worded
from ml.types import Kind


def heading(report: Report) -> str:
    facts = " ".join(f"{name}: {value}." for name, value in report.facts)
    signatures = (
        " ".join([f"{wording.signer(each)}.", *wording.signature_details(each)])
        for each in report.signatures
    )
    title = f"{report.title}: {report.subject}. {facts}"
    return "\n".join([*wording.notices(report), title, *signatures])


def subjective(report: Report) -> list[str]:
    account = report.account
    written = {
        "Reason for coming": account.came_for,
        "History": account.history,
        "Own view": account.own_view,
        "Impact": account.impact,
    }
    return [*_labelled(written), *report.visit.subjective]


def objective(report: Report) -> list[str]:
    worksheet = "; ".join(f"{name}: {value}" for name, value in report.worksheet)
    return [
        *(line for section in report.sections for line in _section(section)),
        *map(wording.tap_line, report.tap_totals),
        *report.visit.objective,
        *_labelled({"SSI-4 worksheet": worksheet}),
        " ".join([*wording.remarks(report), wording.NO_DIAGNOSIS]),
    ]


def assessment(report: Report) -> list[str]:
    is_alone = len(report.judgements) == 1
    lines = [line for each in report.judgements for line in _judgement(each, is_alone)]
    return [*lines, *report.visit.assessment]


def plan(report: Report) -> list[str]:
    written = {"Goals": report.account.goals, "Recommendations": report.account.recommendations}
    return [*_labelled(written), *report.visit.plan]


def _labelled(written: dict[str, str]) -> list[str]:
    return [f"{name}: {text}" for name, text in written.items() if text]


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
            *([f"{worded(wording.OVERRULED)}: {overruled}."] if overruled else []),
            f"Weighted SLD: {wording.figure(measures.weighted_sld)}.",
            f"Syllables a minute: {wording.figure(measures.syllables_per_minute, 0)}.",
            f"Mean of the three longest: {wording.seconds(measures.longest_three_ms)}.",
            wording.rule(measures),
        ]
    )


def _judgement(judgement: Judgement, is_alone: bool) -> Iterator[str]:
    facts = [
        *([f"{judgement.sample}:"] if judgement.sample and not is_alone else []),
        *([f"Clinician's level: {judgement.level.lower()}."] if judgement.level else []),
        *(f"{name}: {score}." for name, score in judgement.scores),
    ]
    return filter(None, [" ".join(facts), judgement.narrative])

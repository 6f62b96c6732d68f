"""A report's figures as the cards and tables that a colleague gets."""

from collections.abc import Callable, Iterator

from ml.measures import Measures
from ml.report import wording
from ml.report.content import SUMMARY, Figures, Report
from ml.report.document import Block, Card, Cards, Facts, Gauge, Heading, Paragraph, Table
from ml.report.wording import figure, seconds
from ml.severity import SIGNS_THAT_SUGGEST_STUTTERING, THRESHOLD_PERCENT_SS
from ml.terms import worded
from ml.types import Kind

_MEASURES: dict[str, Callable[[Measures], str]] = {
    "Words": lambda m: figure(m.words, 0),
    "Syllables": lambda m: figure(m.syllables, 0),
    "Stutter-like events": lambda m: figure(m.stutter_like if m.syllables else None, 0),
    "Typical disfluencies": lambda m: figure(m.typical if m.syllables else None, 0),
    "Weighted SLD": lambda m: figure(m.weighted_sld),
    "Mean repetition units": lambda m: figure(m.mean_repetition_units, 2),
    "Syllables a minute": lambda m: figure(m.syllables_per_minute, 0),
    "Longest stutter": lambda m: seconds(max(m.longest_ms, default=None)),
    "Mean of the three longest": lambda m: seconds(m.longest_three_ms),
}
_SIGN_STATES = {True: "met", False: "not met", None: "not known"}


def summary(report: Report) -> Iterator[Block]:
    for section in report.sections:
        if section.title != SUMMARY:
            yield Heading(section.title, level=2)
        if section.is_comparison:
            yield Paragraph(wording.change(section))
        every = section.figures
        ranged = (each.measures.shown_interval for each in every if each.severity.has_gauge)
        highest = max((ends[1] for ends in ranged if ends), default=0)
        # One scale for the whole section, so that its cards compare at a glance.
        scale_end = min(100, (int(highest) // 10 + 1) * 10)
        yield Cards(tuple(_card(each, scale_end) for each in every))


def in_detail(report: Report) -> Iterator[Block]:
    for section in report.sections:
        every = section.figures
        titles = [each.title for each in every]
        yield Heading("In detail" if section.title == SUMMARY else f"{section.title} in detail")
        rows = [
            (worded(name), *(show(each.measures) for each in every))
            for name, show in _MEASURES.items()
        ]
        yield Table(("Measures", *titles), tuple(rows))
        yield Table(("Events by kind", *titles), tuple(_kinds(every)))
        if with_signs := [each for each in every if each.severity.signs]:
            name = "Yairi and Seery’s signs in preschool children"
            yield Table((name, *(each.title for each in with_signs)), tuple(_signs(with_signs)))
    if report.worksheet:
        yield Heading("SSI-4 worksheet")
        yield Facts(report.worksheet)
        yield Paragraph("The clinician looked up the scores in that test’s manual.", is_small=True)


def _kinds(every: tuple[Figures, ...]) -> Iterator[tuple[str, ...]]:
    for kind in Kind:
        name = f"{wording.kind_name(kind).capitalize()}s"
        yield name, *(wording.kind_count(each.measures, kind) for each in every)
    overruled = [wording.overruled(each.measures) for each in every]
    if any(overruled):
        yield worded(wording.OVERRULED), *(figure(count, 0) for count in overruled)


def _card(figures: Figures, scale_end: int) -> Card:
    measures, (place, reason) = figures.measures, wording.range_and_reason(figures)
    gauge = None
    if figures.severity.has_gauge and measures.percent_ss is not None and measures.shown_interval:
        threshold = round(THRESHOLD_PERCENT_SS)
        gauge = Gauge(measures.percent_ss, measures.shown_interval, threshold, scale_end)
    elif figures.severity.range:
        place, reason = "", f"{place} It was drawn up for preschool children."
    pooled = f", {figures.sample_count} samples pooled" if figures.sample_count > 1 else ""
    return Card(
        title=figures.title + pooled,
        percent="" if measures.percent_ss is None else f"{figure(measures.percent_ss)}%",
        details=(
            wording.share(measures),
            worded(
                f"Blocks: {wording.kind_count(measures, Kind.BLOCK)}. "
                f"Longest stutter: {_MEASURES['Longest stutter'](measures)}."
            ),
        ),
        place=place,
        reason=f"{reason} {wording.rule(measures)}",
        gauge=gauge,
        unit=worded("of syllables stuttered"),
    )


def _signs(every: list[Figures]) -> Iterator[tuple[str, ...]]:
    rows = list(zip(*(each.severity.signs for each in every), strict=True))
    for signs in rows:
        name = f"{worded(signs[0].name)} (met\u00a0at\u00a0{signs[0].threshold:g})"
        yield name, *(f"{figure(sign.value, 2)}, {_SIGN_STATES[sign.met]}" for sign in signs)
    name = worded(f"Signs met ({SIGNS_THAT_SUGGEST_STUTTERING} or more suggest stuttering)")
    yield name, *(f"{each.severity.signs_met} of {len(rows)}" for each in every)

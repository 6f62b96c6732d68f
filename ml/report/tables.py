"""A section's figures as the cards and tables that the PDF lays out."""

from collections.abc import Callable
from typing import Any

from ml.measures import Measures
from ml.report import wording
from ml.report.content import SUMMARY, Figures, Section
from ml.report.wording import figure, seconds
from ml.severity import SIGNS_THAT_SUGGEST_STUTTERING, THRESHOLD_PERCENT_SS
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


def laid_out(section: Section) -> dict[str, Any]:
    every = section.figures
    ranged = (each.measures.shown_interval for each in every if each.severity.has_gauge)
    highest = max((ends[1] for ends in ranged if ends), default=0)
    with_signs = [each for each in every if each.severity.signs]
    # One scale for the whole section, so that its cards compare at a glance.
    scale_end = min(100, (int(highest) // 10 + 1) * 10)
    return {
        "title": section.title,
        "detail_title": _detail_title(section),
        "change": wording.change(section) if section.is_comparison else "",
        "cards": [_card(each, scale_end) for each in every],
        "columns": [each.title for each in every],
        "measures": [
            [name, *(show(each.measures) for each in every)] for name, show in _MEASURES.items()
        ],
        "kinds": _kinds(every),
        "sign_columns": [each.title for each in with_signs],
        "signs": _signs(with_signs) if with_signs else [],
    }


def _kinds(every: tuple[Figures, ...]) -> list[list[str]]:
    rows = [
        [
            f"{wording.kind_name(kind).capitalize()}s",
            *(wording.kind_count(each.measures, kind) for each in every),
        ]
        for kind in Kind
    ]
    overruled = [wording.overruled(each.measures) for each in every]
    if any(overruled):
        rows.append([wording.OVERRULED, *(figure(count, 0) for count in overruled)])
    return rows


def _card(figures: Figures, scale_end: int) -> dict[str, Any]:
    measures, (place, reason) = figures.measures, wording.range_and_reason(figures)
    scale = {
        "value": measures.percent_ss,
        "interval": measures.shown_interval,
        "threshold": round(THRESHOLD_PERCENT_SS),
        "end": scale_end,
    }
    if figures.severity.range and not figures.severity.has_gauge:
        place, reason = "", f"{place} It was drawn up for preschool children."
    pooled = f", {figures.sample_count} samples pooled" if figures.sample_count > 1 else ""
    return {
        "title": figures.title + pooled,
        "percent": None if measures.percent_ss is None else f"{figure(measures.percent_ss)}%",
        "share": wording.share(measures),
        "worst": f"Blocks: {wording.kind_count(measures, Kind.BLOCK)}. "
        f"Longest stutter: {_MEASURES['Longest stutter'](measures)}.",
        "scale": scale if figures.severity.has_gauge else None,
        "place": place,
        "reason": f"{reason} {wording.rule(measures)}",
    }


def _detail_title(section: Section) -> str:
    if section.title == SUMMARY:
        return "In detail"
    alone = f": {section.figures[0].title}" if len(section.figures) == 1 else ""
    return f"{section.title} in detail{alone}"


def _signs(every: list[Figures]) -> list[list[str]]:
    rows = [
        [
            f"{signs[0].name} (met\u00a0at\u00a0{signs[0].threshold:g})",
            *(f"{figure(sign.value, 2)}, {_SIGN_STATES[sign.met]}" for sign in signs),
        ]
        for signs in zip(*(each.severity.signs for each in every), strict=True)
    ]
    name = f"Signs met ({SIGNS_THAT_SUGGEST_STUTTERING} or more suggest stuttering)"
    return [*rows, [name, *(f"{each.severity.signs_met} of {len(rows)}" for each in every)]]

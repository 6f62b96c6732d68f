"""A section's figures as the cards and tables that the PDF lays out."""

from collections.abc import Callable
from typing import Any

from ml.measures import Measures
from ml.report import wording
from ml.report.content import Figures, Section
from ml.report.wording import figure, seconds
from ml.severity import SIGNS_THAT_SUGGEST_STUTTERING, THRESHOLD_PERCENT_SS, Sign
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
    highest = max((each.measures.percent_ss_interval or (0, 0))[1] for each in every)
    # One scale for the whole section, so that its cards compare at a glance.
    scale_end = min(100, (int(highest) // 10 + 1) * 10)
    return {
        "title": section.title,
        "change": wording.change(section) if section.is_comparison else "",
        "cards": [_card(each, scale_end) for each in every],
        "columns": [each.title for each in every],
        "measures": [
            [name, *(show(each.measures) for each in every)] for name, show in _MEASURES.items()
        ],
        "kinds": [
            [
                f"{wording.kind_name(kind).capitalize()}s",
                *(wording.kind_count(each.measures, kind) for each in every),
            ]
            for kind in Kind
        ],
        "signs": _signs(every),
    }


def _card(figures: Figures, scale_end: int) -> dict[str, Any]:
    measures, (place, reason) = figures.measures, wording.standing(figures)
    scale = {
        "value": measures.percent_ss,
        "interval": measures.percent_ss_interval,
        "threshold": round(THRESHOLD_PERCENT_SS),
        "end": scale_end,
    }
    pooled = f", {figures.sample_count} samples pooled" if figures.sample_count > 1 else ""
    return {
        "title": figures.title + pooled,
        "percent": None if measures.percent_ss is None else f"{figure(measures.percent_ss)}%",
        "share": wording.share(measures),
        "scale": scale if figures.severity.range else None,
        "place": place,
        "reason": f"{reason} {wording.rule(measures)}",
    }


def _signs(every: tuple[Figures, ...]) -> list[list[str]]:
    named = next((each.severity.signs for each in every if each.severity.signs), ())
    if not named:
        return []

    def cell(signs: tuple[Sign, ...], place: int) -> str:
        sign = signs[place] if signs else None
        return f"{figure(sign.value, 2)}, {_SIGN_STATES[sign.met]}" if sign else "not given"

    rows = [
        [f"{sign.name} (from {sign.threshold:g})", *(cell(f.severity.signs, at) for f in every)]
        for at, sign in enumerate(named)
    ]
    totals = (
        f"{each.severity.signs_met} of {len(named)}" if each.severity.signs else "not given"
        for each in every
    )
    return [*rows, [f"Signs met ({SIGNS_THAT_SUGGEST_STUTTERING} suggest stuttering)", *totals]]

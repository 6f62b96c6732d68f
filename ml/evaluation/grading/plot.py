"""Correlation against the share referred to a person, as an SVG."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

TITLES = {"scores": "A read sentence's total", "level": "The level, from a transcript"}


def plot_referral(results: Mapping[str, dict], path: Path) -> None:
    """A panel for each of the suites in `results` that has referral curves."""
    suites = [name for name in TITLES if name in results]
    figure = Figure(figsize=(4.4 * len(suites), 3.4), layout="constrained")
    for name, axes in zip(suites, figure.subplots(1, len(suites), squeeze=False)[0], strict=True):
        for label, curve in results[name]["referral"].items():
            axes.plot(*zip(*curve, strict=True), marker=".", label=label.replace("_", " "))
        axes.set(title=TITLES[name], xlabel="Share referred", ylabel="Correlation with raters")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    # The same figures give the same file.
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "hearken"}):
        figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None})

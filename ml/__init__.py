"""Hearken's science, as a plain library: `ml.analyse(path)` gives a sample's draft."""

import os
from pathlib import Path

from ml.options import Options
from ml.types import Analysis

# Read by these libraries as they are imported. A clinic's server reports to nobody.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def analyse(
    path: str | Path, passage: str | None = None, options: Options | None = None
) -> Analysis:
    """Analyse one recording or transcript. For many, keep one `ml.pipeline.Analyser`."""
    from ml.pipeline import Analyser  # here, so that importing `ml` does not load torch

    return Analyser(options or Options()).analyse(Path(path), passage=passage)

"""Hearken's science, as a plain library: `ml.analyse(path)` gives a sample's draft."""

import os
from pathlib import Path

from ml.options import Options
from ml.types import Analysis

# Read by these libraries as they are imported. A clinic's server reports to nobody.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# Windows lets few accounts make links, and the models are kept as well without them.
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")
# PyTorch's oneDNN keeps a compiled routine for each shape, which is 3 MB for each length of window.
# These leave room for the windows in hand, in place of its 1,024.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


def analyse(
    path: str | Path, passage: str | None = None, options: Options | None = None
) -> Analysis:
    """Analyse one recording or transcript. For many, keep one `ml.pipeline.Analyser`."""
    from ml.pipeline import Analyser  # here, so that importing `ml` does not load torch

    return Analyser(options or Options()).analyse(Path(path), passage=passage)

"""How far a draft's %SS may lie from a person's count, as measured on whole recordings."""

import math

from ml.options import ModelSet
from ml.types import Analysis

# The true %SS may differ by this many times the square root of the drafted one. Each is just
# enough to hold every labelled recording. `hearken evaluate --suites whole` gives the least
# that does so on the processor in use.
ERRORS = {ModelSet.FULL.value: 2.0, ModelSet.OPEN.value: 2.5}
# A draft that found next to nothing may have missed as much as one of this %SS.
LEAST_PERCENT = 1.0


def error_of(analysis: Analysis) -> float:
    """0 where no model listened. A set that was not measured is taken to be as bad as any."""
    if "encoder" not in analysis.models:
        return 0.0
    name = analysis.models.get("trained set", "").rpartition(" ")[0]
    return ERRORS.get(name, max(ERRORS.values()))


def widened(percent: float, interval: tuple[float, float], error: float) -> tuple[float, float]:
    """The sample's size and the detector err independently, so they add as squares."""
    reach = error * math.sqrt(max(percent, LEAST_PERCENT))
    return (
        max(0.0, percent - math.hypot(percent - interval[0], reach)),
        min(100.0, percent + math.hypot(interval[1] - percent, reach)),
    )

"""A recording to try Hearken on: a synthetic voice, with planted stutters."""

from pathlib import Path

DEMO_RECORDING = Path(__file__).parent / "demo.opus"

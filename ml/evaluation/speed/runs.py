"""Times whole commands, each in a new process, so that loading the models counts."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil

POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    processor_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s ({self.processor_seconds:.0f} s of processor), "
            f"{self.peak_bytes / 2**30:.2f} GiB"
        )


def timed(command: Sequence[str]) -> Run:
    """Memory is sampled, since a child's own high-water mark starts at its parent's."""
    started, processor_seconds, peak_bytes = time.perf_counter(), 0.0, 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak_bytes = max(peak_bytes, process.memory_info().rss)
                processor_seconds = sum(process.cpu_times()[:2])
            time.sleep(POLL_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - started, processor_seconds, peak_bytes)

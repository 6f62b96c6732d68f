"""The time that a stage has left, from how fast it has gone so far."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Before this much of a stage has been timed, a guess can be out by a factor of two or more.
LEAST_SHARE = 0.03


class Pace:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._stage = ""
        self._first_share = self._began = 0.0

    def seconds_left(self, stage: str, share_done: float) -> float | None:
        if stage != self._stage or share_done < self._first_share:
            self._stage, self._first_share, self._began = stage, share_done, self._clock()
        timed = share_done - self._first_share
        if timed < LEAST_SHARE:
            return None
        return (self._clock() - self._began) * (1 - share_done) / timed

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Time spent here says nothing of how fast the work goes."""
        since = self._clock()
        yield
        self._began += self._clock() - since

"""Which word a key press was meant for. A listener presses late, and not always equally late."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import exp
from typing import TypeVar

from ml.types import Span

# People answer a sound with a key after 300 to 900 ms, and mostly within 200 ms of the middle.
REACTION_MS = 600
REACTION_SPREAD_MS = 200
SLOWEST_REACTION_MS = 900
# How far a drafted word's edge usually is from where a listener hears it.
EDGE_ERROR_MS = 120
# A key that is down for less than this was tapped.
LEAST_HOLD_MS = 500
# Most people wait for a stutter's end. Some answer its start, and some press in between.
AT_END, AT_START, MEANWHILE = 0.6, 0.2, 0.2

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Press:
    """Where the recording stood when a key went down and came up, and how fast it was playing."""

    down_ms: int
    up_ms: int | None = None
    speed: float = 1.0

    @property
    def is_held(self) -> bool:
        return self.up_ms is not None and self.up_ms - self.down_ms >= LEAST_HOLD_MS * self.speed

    @property
    def heard(self) -> Span:
        """What the listener answered: a moment for a tap, and the whole stutter for a hold."""
        late = round(REACTION_MS * self.speed)
        end = self.up_ms if self.up_ms and self.is_held else self.down_ms
        return Span(max(0, self.down_ms - late), max(0, end - late))

    def fit(self, attempt: Span) -> float:
        """How well a stutter over this stretch explains the press, from 0 to 1."""
        heard = self.heard
        at_end = self._closeness(heard.end_ms - attempt.end_ms)
        if self.is_held:
            shared = attempt.overlap_ms(heard) / max(1, attempt.cover(heard).duration_ms)
            return (at_end + shared) / 2
        at_start = self._closeness(heard.start_ms - attempt.start_ms)
        outside = max(attempt.start_ms - heard.end_ms, heard.end_ms - attempt.end_ms, 0)
        return AT_END * at_end + AT_START * at_start + MEANWHILE * self._closeness(outside)

    def _closeness(self, off_ms: int) -> float:
        return exp(-max(0.0, abs(off_ms) - REACTION_SPREAD_MS * self.speed) / EDGE_ERROR_MS)


def likeliest(
    press: Press, choices: Iterable[tuple[T, Span, float]], *, least: float = 0.0
) -> T | None:
    """Each choice comes with its time and its odds before the press. None if none beats `least`."""
    scored = ((odds * press.fit(attempt), choice) for choice, attempt, odds in choices)
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score > least else None

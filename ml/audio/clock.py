"""A file's own clock, which its picture and any transcript of it keep."""

import av
from av.container import InputContainer

from ml.audio.container import check_length

# Timestamps wander by less than this.
_SHORTEST_GAP_SECONDS = 0.1
_RESTART_SECONDS = 1.0
# In formats that are joined end to end, such as a camcorder's, FFmpeg takes this for a new clock.
_NEW_CLOCK_SECONDS = 10.0


class Clock:
    """Follows one track. Nothing is ever dropped to keep time: a track that runs early stays so."""

    def __init__(self, container: InputContainer) -> None:
        # The timestamp that is time 0. It moves where the timestamps jump.
        self.origin = (container.start_time or 0) / av.time_base
        self._may_jump = bool(av.format.Flags(container.format.flags) & av.format.Flags.ts_discont)
        # A bare AAC stream has no times, and those that FFmpeg makes up miss a change of rate.
        self._has_times = container.format.name != "aac"
        # From the start of the file.
        self.seconds = 0.0

    def skip_to(self, timestamp: float | None) -> float:
        """Returns how long the track has been missing, before what bears this time."""
        if timestamp is None or not self._has_times:
            return 0.0
        ahead = timestamp - self.origin - self.seconds
        is_new = self._may_jump and self.seconds > 0 and ahead > _NEW_CLOCK_SECONDS
        if is_new or ahead < -_RESTART_SECONDS:
            self.origin += ahead
            return 0.0
        if ahead < _SHORTEST_GAP_SECONDS:
            return 0.0
        self.advance(ahead)
        return ahead

    def advance(self, seconds: float) -> None:
        self.seconds += seconds
        check_length(self.seconds)

"""The speech that is timed."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ml.audio.decode import SAMPLE_RATE, Recording, decode
from ml.audio.playback import write_playback
from ml.demo import DEMO_RECORDING
from ml.training.corpora import stuttering_clips
from ml.types import InputError

MINUTE = 60 * SAMPLE_RATE


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    description: str
    samples: np.ndarray

    def write(self, target: Path, minutes: int) -> Path:
        """Its first minutes. Shorter speech starts again."""
        write_playback(Recording(np.resize(self.samples, minutes * MINUTE)), target)
        return target


def find_speech_to_time(source: Path | None, speaker: str | None = None) -> Speech:
    """`source` is a recording, or a data folder, from which one speaker's clips are joined."""
    if source is None:
        return Speech("the synthetic demo", decode(DEMO_RECORDING).samples)
    if not source.is_dir():
        return Speech(source.name, decode(source).samples)
    clips = stuttering_clips(source)
    counts = Counter(clip.speaker for clip in clips if speaker in (None, clip.speaker))
    if not counts:
        raise InputError(f"{source} has no stuttering clips by {speaker or 'anyone'}.")
    speaker = max(counts, key=counts.__getitem__)
    sounds = [clip.samples for clip in clips if clip.speaker == speaker]
    return Speech(f"the joined clips of {speaker}", np.concatenate(sounds))

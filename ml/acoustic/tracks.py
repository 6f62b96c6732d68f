"""What the acoustic head gives for each frame."""

from enum import IntEnum

from ml.audio.windows import GRID_MS

TRACK_FRAME_MS = GRID_MS


class Track(IntEnum):
    BLOCK = 0
    PROLONGATION = 1
    # Of less than a word, or of a word and more, as the clips are labelled.
    SOUND_REPETITION = 2
    WORD_REPETITION = 3
    INTERJECTION = 4
    # Within a sound repetition: that a whole syllable is repeated.
    WHOLE_SYLLABLE = 5
    # The start of each broken-off attempt at a word, which is how units are counted.
    ATTEMPT = 6


LABELLED_TRACKS = tuple(track for track in Track if track <= Track.INTERJECTION)
STUTTER_TRACKS = frozenset(LABELLED_TRACKS) - {Track.INTERJECTION}

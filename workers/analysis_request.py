"""A sample's analysis, as the model process sees it."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ml.options import Options
from ml.types import Analysis, Progress

if TYPE_CHECKING:
    from ml.audio.decode import Recording
    from ml.pipeline import Analyser


@dataclass(frozen=True, slots=True)
class Analysed:
    analysis: Analysis
    peaks: bytes = b""
    video_type: str = ""


@dataclass(frozen=True, slots=True)
class Analyse:
    options: Options
    path: Path
    passage: str | None
    patient: str | None
    # Where to write the copy that a browser plays. None for a transcript.
    playback: Path | None
    # The text that came with a recording.
    transcript: str | None = None
    verbatim: bool | None = None
    people: int | None = None
    # Where the models' passes are kept, for a recording that is drafted as it is made.
    passes: Path | None = None
    is_growing: bool = False

    def answer(self, analyser: "Analyser", progress: Progress) -> Analysed:
        from ml.audio.playback import peaks, write_playback
        from ml.video.picture import video_type

        outline = bytearray()

        def keep_for_playing(recording: "Recording") -> None:
            if self.playback:
                write_playback(recording, self.playback)
                outline.extend(bytes(peaks(recording)))

        passes, is_last = self.passes, not self.is_growing
        with analyser.keeping_passes(passes, is_last=is_last) if passes else nullcontext():
            analysis = analyser.analyse(
                self.path,
                passage=self.passage,
                patient=self.patient,
                people=self.people,
                transcript=self.transcript,
                verbatim=self.verbatim,
                progress=progress,
                decoded=keep_for_playing,
            )
        return Analysed(analysis, bytes(outline), video_type(self.path) if self.playback else "")

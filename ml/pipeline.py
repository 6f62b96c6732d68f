"""From a file to its draft. Models load when first needed, and once."""

import gc
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ml.audio.decode import Recording, decode
from ml.audio.layout import Layout
from ml.audio.retiming import on_files_clock, transcript_as_heard, turns_as_heard
from ml.formats.transcript import Transcript, is_transcript, open_transcript, read_transcript
from ml.measures import measure
from ml.models import passes
from ml.models.folder import ModelFolder
from ml.options import Options
from ml.reading.miscues import check_passage, find_miscues
from ml.severity import NOT_VERBATIM, size_warning
from ml.tagging import Tagger, load_tagger
from ml.tagging.transcripts import analyse_transcript
from ml.tagging.verbatim import WORDS_HEARD_AFRESH
from ml.types import Analysis, Progress, Stage, WhoSpoke

if TYPE_CHECKING:
    from ml.engine import Engine


def _silent(stage: Stage, share: float) -> None:
    """For a caller who does not follow the progress."""


@cache
def _engine_loader() -> Callable[[Options, Tagger, Progress], "Engine"]:
    """Imported only now, so that a transcript does not wait for torch."""
    # What imports make is never garbage, and searching it takes a quarter of their time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        from ml.engine import load_engine
    finally:
        gc.freeze()
        if was_collecting:
            gc.enable()
    return load_engine


class Analyser:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.models = ModelFolder(options.models)
        self._engine: Engine | None = None

    def prepare(self, progress: Progress | None = None) -> "Engine":
        """Downloads and loads what recordings need. Transcripts need none of it."""
        if self._engine is None:
            self._engine = _engine_loader()(self.options, self._tagger, progress or _silent)
        return self._engine

    @property
    def lanes(self) -> int:
        """How many short recordings to work on at once: one, until the models are loaded."""
        if self._engine is None:
            return 1
        from ml.models.hardware import lanes_on

        return lanes_on(self._engine.recogniser.weights.device)

    def analyse(
        self,
        path: Path,
        *,
        passage: str | None = None,
        patient: str | None = None,
        people: int | None = None,
        transcript: Transcript | str | None = None,
        verbatim: bool | None = None,
        progress: Progress | None = None,
        decoded: Callable[[Recording], object] | None = None,
    ) -> Analysis:
        """Raises InputError for a file that cannot be analysed.

        `patient` is a speaker's code or name in a transcript, or in a recording a voice's number,
        from "1" for the one that talks most. `people` is how many speak in it, if that is known.
        A recording is aligned with its `transcript`, and given to `decoded` once it is read.
        A transcript that is not `verbatim` gives a recording only its speakers. With None, that
        is judged by whether it shows any disfluency.
        """
        progress = progress or _silent
        if passage:
            check_passage(passage)
        if is_transcript(path):
            progress(Stage.TAGGING, 0.0)
            analysis = analyse_transcript(open_transcript(path), self._tagger, patient, verbatim)
        else:
            if isinstance(transcript, str):
                transcript = read_transcript(transcript) if transcript else None
            written = transcript and analyse_transcript(transcript, self._tagger, patient, verbatim)
            who_spoke, afresh = None, []
            if transcript and written and NOT_VERBATIM in written.warnings:
                written, who_spoke = None, transcript.who_spoke(patient)
                afresh.append(WORDS_HEARD_AFRESH)
                patient = None if transcript.dialogue.speakers else patient
            progress(Stage.DECODING, 0.0)
            recording = decode(path)  # a bad file is refused before any model is fetched
            if decoded:
                decoded(recording)
            # A transcript says who spoke, in an order of its own.
            layout = Layout(recording, by_channel=not (written or who_spoke) and people != 1)
            sound = layout.sound(path)
            self._load_beside(sound, progress)
            if written:
                heard = self._align(sound, transcript_as_heard(written, layout), progress)
            else:
                heard = self._draft(sound, layout, passage, patient, people, progress, who_spoke)
            warnings = (*recording.warnings, *afresh, *heard.warnings)
            analysis = replace(on_files_clock(heard, layout), warnings=warnings)
        if passage and analysis.words:
            miscues = find_miscues(analysis.words, analysis.events, passage)
            analysis = replace(analysis, miscues=miscues)
        return replace(analysis, models={**analysis.models, "trained set": self._version})

    def keeping_passes(self, folder: Path, *, is_last: bool) -> AbstractContextManager[None]:
        """For analysing one recording again and again as it grows."""
        return passes.keeping(folder, f"{self.options} {self._version}", is_last=is_last)

    def _draft(
        self,
        sound: np.ndarray,
        layout: Layout,
        passage: str | None,
        patient: str | None,
        people: int | None,
        progress: Progress,
        who_spoke: WhoSpoke | None = None,
    ) -> Analysis:
        voice = _voice_number(patient)
        channel_at = layout.channel_at if layout.is_by_channel else None
        turns = who_spoke and turns_as_heard(who_spoke, layout)
        draft = self.prepare().draft(sound, passage, progress, voice, people, turns, channel_at)
        short = size_warning(measure(draft)) if draft.words else None
        return replace(draft, warnings=(*draft.warnings, *([short] if short else [])))

    def _align(self, sound: np.ndarray, transcript: Analysis, progress: Progress) -> Analysis:
        from ml.alignment import align_transcript

        return align_transcript(transcript, sound, self.prepare(), progress)

    def _load_beside(self, sound: np.ndarray, progress: Progress) -> None:
        if self._engine is None:
            from ml.speakers.activity import head_start

            progress(Stage.LOADING, 0.0)
            with head_start(sound):
                self.prepare(progress)

    @cached_property
    def _tagger(self) -> Tagger:
        self.models.manifest()  # names the fault of a folder that holds no models
        return load_tagger(self.models.path)

    @cached_property
    def _version(self) -> str:
        return self.models.version()


def _voice_number(patient: str | None) -> int | None:
    """From 0. A name or a CHAT code is meant for transcripts, and leaves the usual choice."""
    return int(patient) - 1 if patient and patient.isdecimal() else None

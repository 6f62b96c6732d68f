"""A trained set of models, loaded, and the draft that it makes of a recording."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ml.acoustic.head import Head, load_heads
from ml.acoustic.hearing import Hearing, hear
from ml.asr.recogniser import Recogniser
from ml.asr.vosk import VoskRecogniser
from ml.asr.whisper import REPOSITORY, Weights
from ml.audio.quality import quality_warnings
from ml.audio.windows import SAMPLES_PER_MS
from ml.counting.message import DYSRHYTHMIC, FRAGMENT_REPETITIONS
from ml.counting.voices import with_voices
from ml.fusion.assembly import assemble
from ml.fusion.proposals import plain_words, propose
from ml.fusion.selection import select
from ml.fusion.weighing import Fusion, load_fusion
from ml.models.downloads import pinned_name
from ml.models.folder import ModelFolder
from ml.models.hardware import best_device
from ml.options import EngineName, Options
from ml.sounds.echo import without_echo
from ml.sounds.noises import without_noises
from ml.speakers import activity
from ml.speakers.by_channel import voices_by_channel
from ml.speakers.known_turns import KnownVoices, known_voices, with_known_turns_noted
from ml.speakers.patient import likeliest_patient
from ml.speakers.separation import find_voices, word_levels_db
from ml.tagging import Tagger
from ml.text.spoken import spoken_words
from ml.types import Analysis, Event, Notice, Progress, Span, Stage, WhoSpoke, Word

# Whose channel a moment of the sound, in milliseconds, was taken from.
ChannelAt = Callable[[int], int]

# Strong accents lower Whisper's belief in English, but seldom this far.
LEAST_ENGLISH = 0.1
# Another person who says the same words again waits at least this long.
SOONEST_ECHO_MS = 400

NO_SPEECH = Notice("no_speech", "No speech was found in this recording, so nothing was measured.")
ECHO = Notice(
    "call_echo",
    "The speech comes back as an echo, as on a call. Most of it was taken out before counting, "
    "but check repetitions by ear. A headset would help.",
)
OTHER_LANGUAGE = Notice(
    "other_language",
    "This does not sound like English. Hearken knows only English, so do not rely on these words "
    "or counts.",
)


@dataclass(frozen=True, slots=True)
class Engine:
    recogniser: Recogniser
    heads: tuple[Head, ...]
    tagger: Tagger
    fusion: Fusion
    vosk: VoskRecogniser | None = None

    def hear(
        self, samples: np.ndarray, expected: Sequence[str] | None, progress: Progress | None
    ) -> Hearing:
        return hear(samples, self.recogniser, self.heads, expected, self.vosk, progress)

    def draft(
        self,
        samples: np.ndarray,
        passage: str | None = None,
        progress: Progress | None = None,
        patient: int | None = None,
        people: int | None = None,
        who_spoke: WhoSpoke | None = None,
        channel_at: ChannelAt | None = None,
    ) -> Analysis:
        """`patient` numbers a voice, from 0 for the one that talks most, and is otherwise
        guessed. `people`, if it is known, is how many speak. `who_spoke` is used in place of
        telling the voices apart, if it fits the recording."""
        expected = spoken_words(passage) if passage else None
        sound = without_echo(samples)
        hearing = without_noises(self.hear(sound, expected, progress), sound)
        if progress:
            progress(Stage.TAGGING, 0.0)
        candidates = propose(hearing, self.tagger) if hearing.speech else []
        heard = plain_words(hearing.words)
        # Assembly selects again, since the voices found here change whose habits weigh an event.
        likely, _ = select(heard, candidates, self.fusion)
        events = [candidate.event for candidate in likely]
        heard, guess, known = _voiced(sound, heard, events, people, who_spoke, channel_at)
        analysis = replace(
            assemble(heard, candidates, self.fusion),
            duration_ms=len(samples) // SAMPLES_PER_MS,
            warnings=_warnings(samples, hearing) + (() if sound is samples else (ECHO,)),
            models=self._versions(),
        )
        voiced = with_voices(
            analysis, _voices_of(analysis.words), guess if patient is None else patient
        )
        return with_known_turns_noted(voiced, known) if who_spoke and heard else voiced

    def _versions(self) -> dict[str, str]:
        encoder = pinned_name(REPOSITORY)
        return {
            "encoder": encoder,
            "recogniser": self.vosk.version if self.vosk else encoder,
            "segmentation": pinned_name(activity.REPOSITORY),
            "tagger": self.tagger.version,
        }


def load_engine(options: Options, tagger: Tagger, progress: Progress) -> Engine:
    """The heads of all the folds listen together, so that all the data has a say."""
    models = ModelFolder(options.models)
    uses_vosk = options.engine is EngineName.VOSK
    vosk = VoskRecogniser(options.vosk_model or "", progress) if uses_vosk else None
    recogniser = Recogniser(Weights.fetch(progress, best_device()), models)
    activity.fetch_segmentation(progress)
    progress(Stage.LOADING, 0.0)
    recogniser.load(decoder=not uses_vosk)
    heads = load_heads(models, models.manifest()["folds"])
    return Engine(recogniser, heads, tagger, load_fusion(models.fusion()), vosk)


def _voiced(
    samples: np.ndarray,
    heard: Sequence[Word],
    events: Sequence[Event],
    people: int | None,
    who_spoke: WhoSpoke | None,
    channel_at: ChannelAt | None,
) -> tuple[list[Word], int, KnownVoices | None]:
    """The words with their voices, the likeliest patient, and what `who_spoke` settled."""
    spans = [word.span for word in heard if word.span]
    # Not repeated words, which people who do not stutter say too.
    telling = (event for event in events if event.kind in FRAGMENT_REPETITIONS | DYSRHYTHMIC)
    stuttered = [event.word for event in telling if event.word is not None]
    together = _one_voice_ranges(events, spans)
    known = known_voices(heard, who_spoke, together) if who_spoke else None
    channels = [channel_at(s.middle_ms) for s in spans] if channel_at else []
    if known:
        voices = known.voices
    elif channels and people and people <= len(set(channels)):
        voices = [0] * len(spans)  # nobody shares a channel
    else:
        voices = find_voices(samples, spans, together, people=people, stuttered=stuttered)
    if channels:
        voices = voices_by_channel(channels, voices)
    voiced = [replace(word, voice=voice) for word, voice in zip(heard, voices, strict=True)]
    if known and known.patient is not None:
        return voiced, known.patient, known
    return voiced, likeliest_patient(voices, stuttered, word_levels_db(samples, spans)), known


def _voices_of(words: Sequence[Word]) -> list[int]:
    """A token that the recogniser did not write is in the voice of the word that it leads to."""
    voices = [0]
    for word in reversed(words):
        voices.append(voices[-1] if word.voice is None else word.voice)
    return voices[:0:-1]


def _one_voice_ranges(events: Sequence[Event], spans: Sequence[Span]) -> list[tuple[int, int]]:
    """The first and last token of each disfluency, or each token alone if it may be an echo."""
    ranges = []
    for event in events:
        if tokens := sorted({*event.extra, *([] if event.word is None else [event.word])}):
            gaps = [spans[b].start_ms - spans[a].end_ms for a, b in pairwise(tokens)]
            may_be_echo = max(gaps, default=0) > SOONEST_ECHO_MS
            ranges += [(n, n) for n in tokens] if may_be_echo else [(tokens[0], tokens[-1])]
    return ranges


def _warnings(samples: np.ndarray, hearing: Hearing) -> tuple[Notice, ...]:
    if not hearing.words:
        return (NO_SPEECH,)
    language = (OTHER_LANGUAGE,) if hearing.english < LEAST_ENGLISH else ()
    return (*language, *quality_warnings(samples, hearing.speech))

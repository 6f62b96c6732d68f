"""Artificial conversations: recordings of single speakers, cut into turns and put in one room."""

import io
from collections.abc import Sequence
from dataclasses import replace

import av
import numpy as np

from ml.audio.decode import SAMPLE_RATE
from ml.audio.windows import SAMPLES_PER_MS, cut
from ml.training import conditions
from ml.training.sound_edits import faded
from ml.training.speakers.speech import Speech
from ml.types import Span

TURN_MS = (500, 10_000)
# Turns of a single word, as a listener's "yeah" is.
BACK_CHANNEL_SHARE = 0.2
# Turns that follow the last one at once, so that no pause marks the change.
LATCHED_SHARE = 0.15
LATCHED_GAP_MS = (0, 80)
TURN_GAP_MS = (80, 900)
SENTENCE_GAP_MS = (150, 900)
SENTENCE_GAIN_DB = 3
VOICE_GAIN_DB = 4
ECHO_SHARE = 0.7
ECHO_SECONDS = (0.15, 0.5)
SNR_DB = (12, 30)
AAC_BITS_PER_SECOND = 32_000
AAC_DELAY = 1024


class _Tape:
    def __init__(self) -> None:
        self.sounds: list[np.ndarray] = []
        self.spans: list[Span] = []
        self.together: list[tuple[int, int]] = []
        self.voices: list[int] = []
        self.end_ms = 0

    def add(self, speech: Speech, words: range, gap_ms: int, gain_db: float, voice: int) -> None:
        whole = speech.spans[words[0]].cover(speech.spans[words[-1]])
        sound = faded(cut(speech.samples, whole)) * 10 ** (gain_db / 20)
        shift, first = self.end_ms + gap_ms - whole.start_ms, len(self.spans) - words[0]
        self.sounds += [np.zeros(gap_ms * SAMPLES_PER_MS), sound]
        self.end_ms += gap_ms + len(sound) // SAMPLES_PER_MS
        spans = speech.spans[words.start : words.stop]
        self.spans += [Span(span.start_ms + shift, span.end_ms + shift) for span in spans]
        self.together += [(first + a, first + b) for a, b in speech.together if a in words]
        self.voices += [voice] * len(words)

    def speech(self) -> Speech:
        samples = np.concatenate(self.sounds, dtype=np.float32)
        return Speech(samples, tuple(self.spans), tuple(self.together), tuple(self.voices))


def monologue(utterances: Sequence[Speech], rng: np.random.Generator) -> Speech:
    tape = _Tape()
    for each in utterances:
        gap_ms, gain_db = int(rng.integers(*SENTENCE_GAP_MS)), rng.uniform(-1, 1) * SENTENCE_GAIN_DB
        tape.add(each, range(len(each.spans)), gap_ms, gain_db, 0)
    return tape.speech()


def conversation(
    speakers: Sequence[Speech], shares: Sequence[float], rng: np.random.Generator
) -> Speech:
    """As long as their speech allows, with these shares of the words and none said twice."""
    total = min(len(each.spans) / share for each, share in zip(speakers, shares, strict=True))
    wanted = np.maximum(1, np.round(total * np.array(shares))).astype(int)
    said = np.zeros(len(speakers), int)
    gains_db = rng.uniform(-1, 1, len(speakers)) * VOICE_GAIN_DB
    tape, voice = _Tape(), int(rng.integers(len(speakers)))
    while (said < wanted).any():
        unfinished = np.flatnonzero(said < wanted).tolist()
        waiting = [each for each in unfinished if each != voice] or [voice]
        voice = int(rng.choice(waiting))
        # Whoever has less to say takes shorter turns.
        longest_ms = TURN_MS[1] * (wanted - said)[voice] / (wanted - said).max()
        is_brief = rng.random() < BACK_CHANNEL_SHARE
        length_ms = 0 if is_brief else rng.uniform(TURN_MS[0], max(TURN_MS[0], longest_ms))
        words = _turn(speakers[voice], range(said[voice], wanted[voice]), length_ms)
        gap_ms = rng.integers(*LATCHED_GAP_MS if rng.random() < LATCHED_SHARE else TURN_GAP_MS)
        tape.add(speakers[voice], words, int(gap_ms), gains_db[voice], voice)
        said[voice] = words.stop
    return tape.speech()


def _turn(speech: Speech, left: range, length_ms: float) -> range:
    end_ms = speech.spans[left[0]].start_ms + length_ms
    last = next((index for index in left if speech.spans[index].end_ms >= end_ms), left[-1])
    for first, final in sorted(speech.together):
        if first <= last < final:
            last = final
    return range(left[0], last + 1)


def in_a_room(speech: Speech, rng: np.random.Generator) -> Speech:
    """One echo, one noise and one codec for all who speak."""
    # The noise is made by a Fourier transform, which is slow at awkward lengths.
    samples = np.pad(speech.samples, (0, SAMPLE_RATE - len(speech.samples) % SAMPLE_RATE))
    if rng.random() < ECHO_SHARE:
        samples = conditions.echo(samples, rng, rng.uniform(*ECHO_SECONDS))
    samples = conditions.noise(samples, rng, rng.uniform(*SNR_DB))
    return replace(speech, samples=_through_aac(0.5 * samples / np.abs(samples).max()))


def _through_aac(samples: np.ndarray) -> np.ndarray:
    """The codec of phones' recordings."""
    file = io.BytesIO()
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(file, "w", format="adts") as output:
        stream = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="mono")
        stream.bit_rate = AAC_BITS_PER_SECOND
        output.mux([*stream.encode(frame), *stream.encode()])
    file.seek(0)
    with av.open(file, "r", format="aac") as coded:
        frames = [each.to_ndarray()[0] for each in coded.decode(audio=0)]
    return np.concatenate(frames)[AAC_DELAY : AAC_DELAY + len(samples)]

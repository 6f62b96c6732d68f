"""Builders of test recordings. Samples are float32 at 16 kHz, as `decode` gives them."""

import csv
import io
import subprocess
from fractions import Fraction
from functools import cache

import av
import numpy as np
from scipy import signal

from ml.audio.decode import SAMPLE_RATE, decode
from ml.models.downloads import fetch_model
from tests.shared import DATA

# A file name, and the arguments of `write_media` that make such a file.
FORMATS = {
    "8bit.wav": {"codec": "pcm_u8"},
    "8k.wav": {"rate": 8000},
    "44k.wav": {"rate": 44100},
    "96k-24bit.wav": {"codec": "pcm_s24le", "rate": 96000},
    "float.wav": {"codec": "pcm_f32le", "rate": 48000},
    "mulaw.wav": {"codec": "pcm_mulaw", "rate": 8000},
    "streamed.wav": {"seekable": False},
    "a.mp3": {"codec": "libmp3lame", "rate": 44100},
    "no-header.mp3": {"codec": "libmp3lame", "rate": 44100, "options": {"write_xing": "0"}},
    "a.flac": {"codec": "flac"},
    "vorbis.ogg": {"codec": "vorbis", "rate": 44100, "stereo": True},
    "a.opus": {"codec": "libopus", "rate": 48000},
    "a.aac": {"codec": "aac", "rate": 44100},
    "index-last.m4a": {"codec": "aac", "rate": 44100},
    "index-first.m4a": {"codec": "aac", "options": {"movflags": "faststart"}},
    "lossless.m4a": {"codec": "alac"},
    "a.wma": {"codec": "wmav2", "rate": 44100},
    "a.aiff": {"codec": "pcm_s16be"},
    "a.caf": {"codec": "pcm_s16be"},
    "video.mp4": {"codec": "aac", "rate": 48000, "video": "mpeg4"},
    "video.mov": {"codec": "aac", "rate": 48000, "video": "mpeg4"},
    "video.webm": {"codec": "libopus", "rate": 48000, "video": "libvpx"},
    "video.avi": {"codec": "libmp3lame", "rate": 44100, "video": "mpeg4"},
    "video.mpg": {"codec": "mp2", "rate": 48000, "video": "mpeg2video"},
    "video.mts": {"codec": "ac3", "rate": 48000, "video": "libx264"},
    "safari.mp4": {
        "codec": "aac",
        "rate": 48000,
        "options": {"movflags": "empty_moov+default_base_moof", "frag_duration": "1000000"},
    },
    "chrome.webm": {"codec": "libopus", "rate": 48000, "seekable": False},
}


class _Pipe(io.BytesIO):
    """Like a browser's recorder, a writer to this cannot go back to fill in the length."""

    def seekable(self):
        return False


def write_media(
    path,
    samples,
    *,
    codec="pcm_s16le",
    rate=SAMPLE_RATE,
    stereo=False,
    video=None,
    seekable=True,
    options=None,
):
    """Writes the container that the suffix names.

    `samples` has one column a channel if it has several, and is None for a video with no sound.
    """
    pipe = _Pipe()
    pipe.name = path.name
    with av.open(str(path) if seekable else pipe, "w", options=options or {}) as container:
        packets = []
        if video:
            seconds = 1 if samples is None else len(samples) // SAMPLE_RATE
            packets += _video_packets(container, video, seconds)
        if samples is not None:
            columns = np.column_stack([samples] * (2 if stereo else 1))
            packets += _sound_packets(container, codec, rate, columns)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    if not seekable:
        path.write_bytes(pipe.getvalue())
    return path


def write_format(folder, name, samples):
    return write_media(folder / name, samples, **FORMATS[name])


def with_ffmpeg(path, *arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *arguments, path], check=True)
    return path


def _video_packets(container, codec, seconds):
    stream = container.add_stream(codec, rate=5, width=32, height=32)
    packets = []
    for index in range(5 * seconds):
        frame = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
        frame.pts = index
        packets += stream.encode(frame)
    return packets + stream.encode(None)


def _sound_packets(container, codec, rate, columns):
    layout = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}[columns.shape[1]]
    stream = container.add_stream(codec, rate=rate, layout=layout, options={"strict": "-2"})
    if codec == "wmav2":
        stream.bit_rate = 64_000
    packets = []
    for start in range(0, len(columns), SAMPLE_RATE // 10):
        block = columns[start : start + SAMPLE_RATE // 10].astype(np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(block, format="flt", layout=layout)
        frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), start
        packets += stream.encode(frame)
    return packets + stream.encode(None)


def write_long_silence(path, minutes, codec="flac"):
    """A small file of many packets, which are all one packet said again."""
    source = write_media(path.with_stem("source"), silence(2), codec=codec, rate=8000)
    with av.open(str(source)) as short, av.open(str(path), "w") as long:
        stream = long.add_stream_from_template(short.streams.audio[0])
        first = next(short.demux())
        size = sum(frame.samples for frame in first.decode())
        for start in range(0, minutes * 60 * 8000, size):
            packet = av.Packet(bytes(first))
            packet.stream, packet.time_base = stream, Fraction(1, 8000)
            packet.pts = packet.dts = start
            long.mux(packet)
    source.unlink()
    return path


def cut_off(path, share=0.6):
    """Leaves the first part of the file, as a broken transfer does."""
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def hiss(seconds, level=0.05, seed=0):
    noise = np.random.default_rng(seed).normal(0, level, round(seconds * SAMPLE_RATE))
    return noise.astype(np.float32)


def tone(seconds, hertz=440.0, level=0.3):
    times = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    return (level * np.sin(2 * np.pi * hertz * times)).astype(np.float32)


def music(seconds, seed=0):
    """Plucked triads, two a second."""
    chords = []
    for root in np.random.default_rng(seed).choice([196, 220, 262, 294, 330], 2 * seconds):
        notes = [root * step for step in (1, 1.26, 1.5)]
        chord = sum(tone(0.5, note * n, 0.1 / n) for note in notes for n in (1, 2, 3))
        chords.append(chord * np.exp(-np.linspace(0, 4, len(chord), dtype=np.float32)))
    return np.concatenate(chords)


def vowel(seconds, formants=(700, 1200, 2600), pitch=120, level=0.3):
    """A buzz through three resonances."""
    sound = silence(seconds).astype(np.float64)
    sound[:: SAMPLE_RATE // pitch] = 1
    for formant in formants:
        pole = 0.97 * np.exp(2j * np.pi * formant / SAMPLE_RATE)
        sound = signal.lfilter([1], np.poly([pole, pole.conjugate()]).real, sound)
    sound -= sound.mean()
    return (level * sound / np.abs(sound).max()).astype(np.float32)


def babble(seconds, seed=0):
    """Five vowels a second, no two neighbours alike. It is shaped like speech, and has no words."""
    vowels = [(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480)]
    rng = np.random.default_rng(seed)
    order = np.cumsum(rng.integers(1, len(vowels), 5 * seconds)) % len(vowels)
    envelope = signal.windows.tukey(SAMPLE_RATE // 5, 0.6).astype(np.float32)
    return np.concatenate(
        [envelope * vowel(0.2, vowels[index], int(rng.integers(100, 180))) for index in order]
    )


def with_noise(samples, snr_db, seed=0):
    level = samples.std() / 10 ** (snr_db / 20)
    return samples + hiss(len(samples) / SAMPLE_RATE, level, seed)


def clipped(samples, gain=10.0):
    return np.clip(samples * gain / np.abs(samples).max(), -1, 1)


def telephone(samples):
    band = signal.ellip(8, 1, 70, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos")
    return signal.sosfilt(band, samples).astype(np.float32)


@cache
def corpus_rows(name):
    """The table of `stuttering`, `fluent` or `learner-audio`. Mark the test `needs_shared`."""
    (table,) = (DATA / name).glob("*.csv")
    with table.open(newline="", encoding="utf-8") as file:
        return tuple(csv.DictReader(file))


def corpus_samples(name, row):
    return decode(DATA / name / row["file"]).samples


def fluent_speech(index=0):
    """One reader's utterance and its text. Mark the test `needs_shared`."""
    row = corpus_rows("fluent")[index]
    return corpus_samples("fluent", row), row["text"]


@cache
def _voice():
    from piper import PiperVoice

    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    return PiperVoice.load(fetch_model("rhasspy/piper-voices", [name, f"{name}.json"]) / name)


@cache
def synthetic_speech(text, language="en"):
    """The same every time, with no silence at either end. Mark the test `models`."""
    from piper import SynthesisConfig

    voice = _voice()
    voice.config.espeak_voice = language
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
    sound = 0.5 * signal.resample_poly(sound, SAMPLE_RATE, voice.config.sample_rate)
    audible = np.flatnonzero(np.abs(sound) > 0.01)
    return sound[audible[0] : audible[-1]].astype(np.float32)


def attempts_at(word, times=3):
    """The word's first 140 ms, again and again. Mark the test `models`."""
    start = synthetic_speech(word)[: SAMPLE_RATE * 140 // 1000]
    start = start * signal.windows.tukey(len(start), 0.2).astype(np.float32)
    return joined(*[start] * times, pause=0.12)


def joined(*sounds, pause=0.15):
    """The sounds in a row, with a pause between each two."""
    return np.concatenate([part for sound in sounds for part in (silence(pause), sound)][1:])

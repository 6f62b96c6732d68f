import tracemalloc
import wave

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

from ml.audio.decode import SAMPLE_RATE, decode
from ml.audio.probe import probe
from ml.types import InputError
from tests import media

SPEECH = media.babble(4)


def likeness(samples, original=SPEECH):
    """The correlation at the best lag, since codecs may add a delay."""
    best = signal.correlate(samples, original).max()
    return best / np.linalg.norm(samples) / np.linalg.norm(original)


def codes(recording):
    return [warning.code for warning in recording.warnings]


@pytest.mark.parametrize("name", media.FORMATS)
def test_every_format_gives_the_same_sound_and_its_true_length(tmp_path, name):
    path = media.write_format(tmp_path, name, SPEECH)
    recording = decode(path)
    assert recording.samples.dtype == np.float32
    assert recording.duration_ms == pytest.approx(4000, abs=100)
    assert probe(path).duration_ms == pytest.approx(4000, abs=150)
    assert likeness(recording.samples) > 0.9
    assert recording.warnings == ()


@pytest.mark.parametrize(
    "name", ["a.wav", "A.MP3", "none", "a.m3u8", "a.png", "말 더듬 ١ (2).mp3", "concat:a|b", "%d"]
)
def test_the_file_s_name_makes_no_difference(tmp_path, name):
    path = media.write_format(tmp_path, "a.mp3", SPEECH)
    expected = decode(path).samples
    assert np.array_equal(decode(path.rename(tmp_path / name)).samples, expected)


@pytest.mark.parametrize(
    "gains",
    [(1, 1), (1, 0), (0, 1), (1, -1), (1, -0.5), (0, 0, 1, 0, 0, 0), (1, -1, 1, -1, 0, 0, 1, -1)],
)
def test_silent_or_opposed_channels_give_the_same_as_mono(tmp_path, gains):
    speech = np.concatenate([media.silence(5), SPEECH])
    path = media.write_media(tmp_path / "a.wav", np.outer(speech, gains))
    assert np.abs(decode(path).samples - speech).max() < 1e-3


def test_two_people_on_a_microphone_each_are_both_heard(tmp_path):
    quiet = media.silence(4)
    left, right = np.concatenate([SPEECH, quiet]), np.concatenate([quiet, 0.05 * SPEECH])
    path = media.write_media(tmp_path / "a.wav", np.column_stack([left, right]))
    assert np.abs(decode(path).samples - left - right).max() < 1e-3


@pytest.mark.parametrize(
    "name",
    [
        *("44k.wav", "a.aiff", "a.caf", "a.mp3", "a.flac", "a.opus", "vorbis.ogg", "a.aac"),
        *("index-first.m4a", "safari.mp4", "video.webm", "a.wma"),
    ],
)
def test_a_file_cut_off_in_transfer_is_read_with_a_warning(tmp_path, name):
    recording = decode(media.cut_off(media.write_format(tmp_path, name, SPEECH)))
    assert 900 < recording.duration_ms < 3200
    assert codes(recording) == ["truncated"]


def test_a_cut_off_file_that_lost_its_index_says_so(tmp_path):
    with pytest.raises(InputError, match="cut off"):
        probe(media.cut_off(media.write_format(tmp_path, "index-last.m4a", SPEECH)))


def test_speech_after_a_damaged_stretch_is_kept_with_a_warning(tmp_path):
    path = media.write_format(tmp_path, "index-last.m4a", SPEECH)
    data = bytearray(path.read_bytes())
    data[8000:14000] = b"\x01" * 6000
    path.write_bytes(data)
    recording = decode(path)
    assert codes(recording) == ["damaged"]
    assert likeness(recording.samples[-SAMPLE_RATE:], SPEECH[-SAMPLE_RATE:]) > 0.9


@pytest.mark.parametrize("rate", [16000, 48000])
@pytest.mark.parametrize("value", [np.nan, np.inf, 1e30, 1e6])
def test_a_broken_float_sample_spoils_nothing_else(tmp_path, rate, value):
    broken = SPEECH.copy()
    broken[1000] = value
    samples = decode(
        media.write_media(tmp_path / "a.wav", broken, codec="pcm_f32le", rate=rate)
    ).samples
    assert np.abs(samples).max() <= 1
    assert np.abs(samples[2000:] - SPEECH[2000:]).max() < 0.06


def test_floats_past_full_scale_are_turned_down_and_not_clipped(tmp_path):
    samples = decode(
        media.write_media(tmp_path / "a.wav", SPEECH * 32768, codec="pcm_f32le")
    ).samples
    assert np.allclose(samples, SPEECH / np.abs(SPEECH).max(), atol=1e-5)


@pytest.mark.parametrize(("suffix", "codec"), [("mp3", "libmp3lame"), ("aac", "aac")])
def test_a_format_that_changes_in_mid_stream_is_read_to_the_end(tmp_path, suffix, codec):
    first = media.write_media(tmp_path / f"1.{suffix}", SPEECH, codec=codec, rate=22050)
    second = media.write_media(
        tmp_path / f"2.{suffix}", SPEECH, codec=codec, rate=44100, stereo=True
    )
    first.write_bytes(first.read_bytes() + second.read_bytes())
    recording = decode(first)
    assert recording.duration_ms == pytest.approx(8000, abs=250)
    assert likeness(recording.samples[-len(SPEECH) :]) > 0.9
    assert recording.warnings == ()


@pytest.mark.parametrize("read", [probe, decode])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7\n" + bytes(200), "PDF"),
        (b"Dear parents,\r\nthe clinic is closed on Monday.\r\n", "text document"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\nother.wav\n#EXT-X-ENDLIST\n", "playlist"),
        (b"ffconcat version 1.0\nfile other.wav\n", "playlist"),
        (bytes(4000), "not a recording"),
    ],
    ids=["empty", "pdf", "letter", "m3u", "concat", "zeros"],
)
def test_what_is_not_a_recording_is_refused_with_the_cause(tmp_path, read, content, cause):
    media.write_media(tmp_path / "other.wav", SPEECH)
    (tmp_path / "a.mp3").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.mp3")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        probe(tmp_path / "a.wav")
    with pytest.raises(InputError, match="folder"):
        probe(tmp_path)


@pytest.mark.parametrize(("rate", "frames", "cause"), [(16000, 0, "no sound"), (2, 99, "rate")])
def test_a_wav_with_no_samples_or_an_absurd_rate_is_refused(tmp_path, rate, frames, cause):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(bytes(2 * frames))
    with pytest.raises(InputError, match=cause):
        probe(tmp_path / "a.wav")


def test_packets_that_state_no_length_are_measured_by_their_sound(tmp_path):
    assert probe(media.write_media(tmp_path / "a.mkv", SPEECH, codec="alac")).duration_ms == 4000


def test_decoding_holds_one_copy_of_the_samples(tmp_path):
    path = media.write_media(tmp_path / "a.wav", np.tile(SPEECH, 45), stereo=True)
    tracemalloc.start()
    try:
        samples = decode(path).samples
        _, most = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert most < 1.5 * samples.nbytes


@pytest.fixture(scope="module")
def short_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    return {name: media.write_format(folder, name, SPEECH[:SAMPLE_RATE]) for name in media.FORMATS}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    name=st.sampled_from(sorted(media.FORMATS)),
    changes=st.dictionaries(st.integers(0, 900), st.integers(0, 255), max_size=8),
    length=st.integers(1, 40_000),
)
def test_a_damaged_file_gives_sound_or_a_plain_refusal(short_files, name, changes, length):
    data = bytearray(short_files[name].read_bytes())
    for place, value in changes.items():
        data[place] = value
    path = short_files[name].with_name("damaged")
    path.write_bytes(data[:length])
    try:
        samples = decode(path).samples
    except InputError:
        return
    assert np.abs(samples).max() <= 1

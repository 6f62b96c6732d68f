"""Times are those of the file, whatever its sound does."""

import subprocess
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.audio.decode import SAMPLE_RATE, Recording, decode
from ml.audio.layout import Layout
from ml.audio.probe import probe
from ml.types import InputError, Span
from tests import media
from tests.media import with_ffmpeg

SPEECH = media.babble(4)
PICTURE = ["-f", "lavfi", "-i", "color=s=32x32:r=25:d=7"]


@pytest.fixture
def source(tmp_path):
    return media.write_media(tmp_path / "source.wav", SPEECH)


def sounding(samples):
    """The first and last moment with sound, in seconds."""
    loud = np.flatnonzero(np.abs(samples) > 0.05)
    return loud[0] / SAMPLE_RATE, loud[-1] / SAMPLE_RATE


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv", "a.mts", "a.mpg"])
def test_sound_that_starts_after_the_picture_starts_late(source, name):
    path = with_ffmpeg(source.with_name(name), *PICTURE, "-itsoffset", "2.5", "-i", source)
    recording = decode(path)
    assert sounding(recording.samples) == pytest.approx((2.5, 6.5), abs=0.1)
    assert probe(path).duration_ms == pytest.approx(6500, abs=150)
    assert recording.warnings == ()


@pytest.mark.parametrize("name", ["a.webm", "a.mkv", "a.mts"])
def test_a_gap_in_the_timestamps_is_kept_for_the_player_and_closed_for_the_models(source, name):
    stall = "aresample=48000,asetpts='PTS+gte(T,2)*3/TB'"
    path = with_ffmpeg(source.with_name(name), "-i", source, "-af", stall)
    recording = decode(path)
    assert sounding(recording.samples) == pytest.approx((0, 7), abs=0.1)
    assert [warning.code for warning in recording.warnings] == ["sound_gap"]
    heard = Layout(recording, by_channel=True).sound(path)
    assert len(heard) / SAMPLE_RATE == pytest.approx(4, abs=0.1)


def test_a_camcorders_clips_that_were_joined_follow_each_other(source):
    first, second, third = (
        with_ffmpeg(source.with_name(f"{at}.mts"), "-i", source, "-output_ts_offset", str(at))
        for at in (600, 5, 9000)
    )
    first.write_bytes(first.read_bytes() + second.read_bytes() + third.read_bytes())
    assert decode(first).duration_ms == pytest.approx(12_000, abs=200)


def test_a_small_file_whose_timestamps_run_past_the_limit_is_refused(source):
    stall = "asetpts='PTS+gte(T,2)*20000/TB'"
    with pytest.raises(InputError, match="3 hours"):
        probe(with_ffmpeg(source.with_name("a.mkv"), "-i", source, "-af", stall))


def test_speech_after_a_damaged_stretch_keeps_its_time(tmp_path):
    path = media.write_format(tmp_path, "index-last.m4a", SPEECH)
    data = bytearray(path.read_bytes())
    data[8000:14000] = b"\x01" * 6000
    path.write_bytes(data)
    assert sounding(decode(path).samples)[1] == pytest.approx(4, abs=0.1)


def test_an_amrs_pauses_are_pauses_and_no_damage(tmp_path):
    quiet = media.silence(1.5)
    source = media.write_media(tmp_path / "a.wav", np.concatenate([SPEECH, quiet, SPEECH, quiet]))
    path = tmp_path / "a.amr"
    subprocess.run(["sox", source, "-r", "8000", "-C", "7", "-t", "amr-nb", path], check=True)
    assert path.stat().st_size < 0.9 * 32 * 550  # or it has no frames of comfort noise
    recording = decode(path)
    assert recording.duration_ms == pytest.approx(11_000, abs=40)
    assert sounding(recording.samples) == pytest.approx((0, 9.5), abs=0.1)
    assert (recording.warnings, recording.gaps) == ((), ())


@pytest.mark.parametrize("stated", [0, 2000, 64_000])
def test_a_wav_whose_header_understates_its_length_is_read_whole(source, stated):
    data = bytearray(source.read_bytes())
    place = data.index(b"data") + 4
    data[4:8], data[place : place + 4] = (n.to_bytes(4, "little") for n in (stated + place, stated))
    source.write_bytes(data)
    assert decode(source).duration_ms == probe(source).duration_ms == 4000


@pytest.mark.parametrize("name", [b"LIST", b"id3 ", b"iXML", b"ID3\x04"])
def test_what_is_noted_after_a_wavs_sound_is_no_sound(source, name):
    source.write_bytes(source.read_bytes() + name + (9000).to_bytes(4, "little") + b"x" * 9000)
    assert decode(source).duration_ms == 4000


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sets(st.integers(0, 3000), max_size=8), st.integers(0, 2999))
def test_a_moment_with_sound_has_the_same_sound_on_both_clocks(edges, moment):
    gaps = tuple(Span(*pair) for pair in list(pairwise(sorted(edges)))[::2])
    samples = np.repeat(np.arange(3000, dtype=np.float32) / 3000, 16)
    layout = Layout(Recording(samples, gaps=gaps), by_channel=False)
    if not any(gap.start_ms <= moment < gap.end_ms for gap in gaps):
        heard_ms = layout.to_sound(moment)
        assert layout.sound(None)[16 * heard_ms] == samples[16 * moment]
        assert layout.to_file(Span(heard_ms, heard_ms + 1)) == Span(moment, moment + 1)


def test_a_joined_ogg_file_whose_second_part_cannot_be_read_says_so(source):
    first, second = (
        with_ffmpeg(source.with_name(f"{rate}.ogg"), "-i", source, "-ar", rate)
        for rate in ("48000", "22050")
    )
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert [warning.code for warning in decode(first).warnings] == ["truncated"]

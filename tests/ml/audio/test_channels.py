"""A person on each channel, on each sound track, or in a file each."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import signal

from ml.audio.call import join_call
from ml.audio.decode import SAMPLE_RATE, decode
from ml.audio.layout import Layout
from ml.audio.retiming import on_files_clock
from ml.speakers.by_channel import voices_by_channel
from ml.types import Analysis, Event, InputError, Kind, Span, Word
from tests import media
from tests.media import with_ffmpeg


def talking(*stretches, seed=0, length=16):
    sound = media.hiss(length, 1e-4, seed)
    for start, seconds in stretches:
        sound[start * SAMPLE_RATE :][: seconds * SAMPLE_RATE] += media.babble(seconds, seed)
    return sound


CHILD, ADULT = talking((0, 4), (9, 3)), talking((3, 4), (13, 2), seed=1)
SPOKEN = [[(0, 4), (9, 12)], [(3, 7), (13, 15)]]


def speech_in(recording):
    return [
        [(round(span.start_ms / 1000), round(span.end_ms / 1000)) for span in channel.speech]
        for channel in recording.channels
    ]


def stereo(tmp_path, left, right):
    return media.write_media(tmp_path / "a.wav", np.column_stack([left, right]))


def files_of(tmp_path, *sounds):
    return [media.write_media(tmp_path / f"{at}.wav", sound) for at, sound in enumerate(sounds)]


def tracks(tmp_path, *sounds):
    inputs = [part for path in files_of(tmp_path, *sounds) for part in ("-i", path)]
    maps = [part for at in range(len(sounds)) for part in ("-map", str(at))]
    return with_ffmpeg(tmp_path / "a.mp4", *inputs, *maps)


@pytest.mark.parametrize("gain", [1, 0.05])
@pytest.mark.parametrize("leak", [0, 0.15])
def test_a_channel_each_says_who_spoke_whatever_its_gain_or_what_leaks_in(tmp_path, gain, leak):
    path = stereo(tmp_path, CHILD + leak * ADULT, gain * (ADULT + leak * CHILD))
    assert speech_in(decode(path)) == SPOKEN


@pytest.mark.parametrize(
    "right",
    [
        CHILD + ADULT,
        0.5 * CHILD + 1.5 * ADULT,
        np.roll(CHILD + ADULT, 40) * -0.1,
        signal.lfilter([0.05], [1, -0.95], CHILD + ADULT),
        media.with_noise(CHILD + ADULT, 0),
        media.hiss(16),
        media.silence(16),
    ],
    ids=["same", "nearer", "late and faint", "muffled", "noisy", "hiss", "dead"],
)
def test_two_microphones_that_hear_the_same_people_are_mixed(tmp_path, right):
    assert decode(stereo(tmp_path, CHILD + ADULT, right)).channels == ()


def test_every_track_is_heard(tmp_path):
    recording = decode(tracks(tmp_path, CHILD, ADULT))
    assert speech_in(recording) == SPOKEN
    assert np.corrcoef(recording.samples[: len(CHILD)], CHILD + ADULT)[0, 1] > 0.95


def test_a_silent_first_track_hides_nothing(tmp_path):
    recording = decode(tracks(tmp_path, media.silence(16), CHILD))
    assert np.corrcoef(recording.samples[: len(CHILD)], CHILD)[0, 1] > 0.95


def test_a_track_that_copies_another_adds_no_echo(tmp_path):
    recording = decode(tracks(tmp_path, CHILD, np.roll(CHILD, 400)))
    assert np.corrcoef(recording.samples[: len(CHILD)], CHILD)[0, 1] > 0.95
    assert recording.channels == ()


def test_a_track_that_mixes_the_others_is_nobodys(tmp_path):
    recording = decode(tracks(tmp_path, CHILD + ADULT, CHILD, ADULT))
    assert [channel.place for channel in recording.channels] == [(1, 0), (2, 0)]


@pytest.mark.parametrize("name", ["44k.wav", "index-last.m4a", "a.mp3", "a.opus", "video.mp4"])
def test_a_file_for_each_person_is_one_call(tmp_path, name):
    (first,) = files_of(tmp_path, CHILD)
    second = media.write_format(tmp_path, name, ADULT)
    join_call([("child", first), ("adult", second)], tmp_path / "call.mkv")
    recording = decode(tmp_path / "call.mkv")
    assert (speech_in(recording), recording.warnings) == (SPOKEN, ())


def test_a_file_that_cannot_join_a_call_is_named(tmp_path):
    (first,) = files_of(tmp_path, CHILD)
    (tmp_path / "b.wav").touch()
    with pytest.raises(InputError, match=r"^Second\.wav: The file is empty"):
        join_call([("a", first), ("Second.wav", tmp_path / "b.wav")], tmp_path / "call.mkv")


def test_the_models_hear_each_turn_whole_and_alone(tmp_path):
    path = stereo(tmp_path, CHILD, 0.1 * ADULT)
    layout = Layout(decode(path), by_channel=True)
    sound = layout.sound(path)
    assert [piece.channel for piece in layout.pieces] == [0, 1, 0, 1]
    assert np.square(sound).sum() == pytest.approx(np.square([CHILD, ADULT]).sum(), rel=0.1)
    for piece, start_ms in zip(layout.pieces, layout.starts_ms, strict=False):
        own = [CHILD, ADULT][piece.channel][16 * piece.span.start_ms : 16 * piece.span.end_ms]
        assert np.corrcoef(sound[16 * start_ms :][: len(own)], own)[0, 1] > 0.99


def test_an_mm_does_not_cut_a_long_silence_in_two_and_two_of_them_are_no_repetition(tmp_path):
    listener = media.hiss(16, 1e-4)
    for second in (2, 5, 7):
        listener[second * SAMPLE_RATE :][:4800] += media.vowel(0.3)
    path = stereo(tmp_path, CHILD, listener)
    layout = Layout(decode(path), by_channel=True)
    assert [piece.channel for piece in layout.pieces] == [0, 1, 1]

    first, second = ((a + b) // 2 for a, b in pairwise(layout.starts_ms[1:]))
    starts = {"look": 0, "there": 9000, "yes": first, "yeah": second}
    words = [
        Word(text, span=Span(start, start + 200), utterance=min(at, 2))
        for at, (text, start) in enumerate(starts.items())
    ]
    events = (Event(Kind.BLOCK, 1, span=Span(4000, 9200)), Event(Kind.WORD_REPETITION, 3, 1, (2,)))
    placed = on_files_clock(Analysis(tuple(words), events), layout)
    assert [word.text for word in placed.words] == ["look", "yes", "yeah", "there"]
    assert placed.events == (Event(Kind.BLOCK, 3, span=Span(4000, 9200)),)


def test_two_people_on_one_channel_stay_two_and_a_slip_does_not():
    channels = [0] * 60 + [1] * 50
    by_sound = [0] * 40 + [1] * 20 + [1] * 47 + [0] * 3
    assert voices_by_channel(channels, by_sound) == [1] * 40 + [2] * 20 + [0] * 50


def two_tracks(tmp_path, *options):
    child, adult = files_of(tmp_path, CHILD, ADULT)
    inputs = ["-i", child, "-i", adult, "-map", "0", "-map", "1", "-c:a", "aac"]
    return with_ffmpeg(tmp_path / "a.mkv", *inputs, *options)


def test_an_empty_first_track_does_not_hide_the_second(tmp_path):
    recording = decode(two_tracks(tmp_path, "-filter:a:0", "atrim=end=0"))
    assert (round(recording.duration_ms / 1000), recording.warnings) == (16, ())


def test_a_track_that_cannot_be_decoded_is_not_lost_in_silence(tmp_path):
    recording = decode(two_tracks(tmp_path, "-bsf:a:1", "noise=amount=1"))
    assert "damaged" in [warning.code for warning in recording.warnings]


def test_a_gap_in_one_persons_track_is_not_heard_as_their_silence(tmp_path):
    recording = decode(two_tracks(tmp_path, "-filter:a:0", "asetpts='PTS+gte(T,10)*2/TB'"))
    own = [p.span for p in Layout(recording, by_channel=True).pieces if p.channel == 0]
    assert not any(span.overlap_ms(Span(10_300, 11_700)) for span in own)
    assert [warning.code for warning in recording.warnings] == ["sound_gap"]


def test_a_call_keeps_a_files_trim_and_says_if_one_was_cut_off(tmp_path):
    early, adult = files_of(tmp_path, np.concatenate([media.babble(3), CHILD]), ADULT)
    picture = ["-f", "lavfi", "-i", "color=s=32x32:r=5:d=19", "-g", "100"]
    whole = with_ffmpeg(tmp_path / "whole.mp4", "-i", early, *picture)
    trimmed = with_ffmpeg(tmp_path / "trimmed.mp4", "-ss", "3", "-i", whole, "-c", "copy")
    adult.write_bytes(adult.read_bytes()[:-4000])
    join_call([("child", trimmed), ("adult", adult)], tmp_path / "call.mkv")
    recording = decode(tmp_path / "call.mkv")
    assert speech_in(recording) == SPOKEN
    assert [warning.code for warning in recording.warnings] == ["truncated"]

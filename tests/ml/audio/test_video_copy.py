import av
import numpy as np
import pytest

from ml.audio.decode import SAMPLE_RATE, decode
from ml.types import InputError
from ml.video.copy import write_copy
from ml.video.picture import MP4, NEEDS_COPY, WEBM, video_type
from tests.films import FILMS, H264, turned, write_clips, write_film
from tests.media import babble, cut_off, with_ffmpeg, write_media

PLAYED_AS_THEY_ARE = {"h264.mp4": MP4, "vp8.webm": WEBM}
# What the player lets the picture drift by.
IN_STEP = 0.12


def frames_of(path):
    with av.open(str(path)) as film:
        return [(each.time, each.to_ndarray(format="gray")) for each in film.decode(video=0)]


def copied(film, **options):
    target = film.with_name("copy")
    write_copy(film, target, lambda share: None, **options)
    return target


def lag(film, copy):
    """From the beep, as the models hear it, to the flash."""
    beep = np.argmax(np.abs(decode(film).samples) > 0.1) / SAMPLE_RATE
    return next(time for time, frame in frames_of(copy) if frame.max() > 200) - beep


@pytest.mark.parametrize("name", FILMS)
def test_a_copy_plays_from_0_and_flashes_at_the_beep(tmp_path, name):
    film = write_film(tmp_path / name)
    assert video_type(film) == PLAYED_AS_THEY_ARE.get(name, NEEDS_COPY)
    copy = copied(film)
    with av.open(str(copy)) as opened:
        (track,) = opened.streams
        assert track.codec_context.name in ("h264", "vp8", "vp9")
        first = next(opened.decode(track))
        assert (first.time, first.format.name, first.interlaced_frame) == (0, "yuv420p", False)
    assert 70 < len(frames_of(copy)) <= 121
    assert abs(lag(film, copy)) < IN_STEP


@pytest.mark.parametrize("second_from", [0, 500])
def test_the_picture_keeps_time_where_a_camcorders_clock_jumps(tmp_path, second_from):
    film = write_clips(tmp_path / "a.mts", second_from=second_from)
    copy = copied(film)
    assert abs(lag(film, copy)) < IN_STEP
    assert len(frames_of(copy)) > 190


@pytest.mark.parametrize("name", ["h264.mkv", "h264.mts", "pcm.mov"])
def test_packets_that_browsers_know_are_not_encoded_again(tmp_path, name):
    film = write_film(tmp_path / name, size="1280x720", seconds=1, flash_at=0.5)
    assert frames_of(copied(film))[0][1].shape == (720, 1280)
    assert frames_of(copied(film, must_encode=True))[0][1].shape == (360, 640)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phones_picture_stands_as_ffmpeg_would_show_it(tmp_path, degrees):
    film = turned(write_film(tmp_path / "h264.mkv", flash_at=0, seconds=1), degrees)
    shown = frames_of(with_ffmpeg(tmp_path / "shown.png", "-i", film, "-frames:v", "1"))[0][1]
    ours = frames_of(copied(film))[0][1]
    assert ours.shape == shown.shape
    assert ours[8, 8] < 50
    assert np.mean((ours > 128) == (shown > 128)) > 0.98


def test_a_camcorders_lines_are_joined_and_its_wide_pixels_made_square(tmp_path):
    combed = "color=black:192x96:50:1,geq='255*lt(mod(X+8*N,96),48)':128:128,interlace,setsar=4/3"
    inputs = ["-f", "lavfi", "-i", combed, "-f", "lavfi", "-i", "sine=d=1"]
    film = with_ffmpeg(tmp_path / "a.mts", *inputs, *H264.split(), "-flags", "+ildct")
    # The upright bars move between a frame's two fields, so that each row differs from the next.
    assert frames_of(film)[5][1].std(axis=0).mean() > 20
    picture = frames_of(copied(film))[5][1]
    assert picture.shape == (96, 256)
    assert picture.std(axis=0).mean() < 4


def test_a_picture_that_changes_size_or_is_cut_off_is_still_copied(tmp_path):
    film = write_film(tmp_path / "h264.mts", 9)
    tall = write_film(tmp_path / "tall.mts", options=FILMS["h264.mts"], size="96x160")
    film.write_bytes(film.read_bytes() + tall.read_bytes())
    assert abs(lag(cut_off(film, 0.9), copied(film))) < IN_STEP


def test_sound_alone_has_no_picture_to_copy(tmp_path):
    sound = write_media(tmp_path / "a.m4a", babble(1), codec="aac")
    assert video_type(sound) == ""
    with pytest.raises(InputError, match="no picture"):
        copied(sound)

"""Opens a user's file for PyAV, or says why it is not a recording that can be used."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from ml.audio.truncation import wav_understates
from ml.opening import DeletableFile
from ml.types import InputError

MAX_HOURS = 3
MAX_BYTES = 2 * 1024**3
# Encoders pad their output, which must not push a recording of exactly the limit over it.
MAX_SECONDS = MAX_HOURS * 3600 + 1
# Wider than any recorder's range. Beyond it a few bytes can cost hours of resampling.
SAMPLE_RATES = range(4_000, 384_001)
MAX_CHANNELS = 32
MAX_TRACKS = 16

# Without these, an uploaded playlist could have FFmpeg read other files or the network.
_WHITELISTS = {
    "format_whitelist": "wav,mp3,flac,ogg,matroska,mov,aac,amr,asf,aiff,caf,avi,mpeg,mpegts",
    "protocol_whitelist": "none",
}
_FORMATS = (
    "WAV, MP3, M4A, FLAC, Ogg, Opus, AAC, AMR, WMA, AIFF, CAF, MP4, MOV, WebM, AVI, MPEG or MTS"
)
# Used only to name what a file is once it has failed to open.
_SIGNATURES = {
    "a playlist, which holds no sound of its own": (
        b"#EXTM3U",
        b"[playlist]",
        b"ffconcat",
        b"<?wpl",
        b"<ASX",
    ),
    "a PDF document": (b"%PDF",),
    "a document": (b"{\\rtf", b"\xd0\xcf\x11\xe0"),
    "a document or a zip archive": (b"PK\x03\x04",),
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"),
}


@contextmanager
def open_sound(path: Path) -> Iterator[tuple[InputContainer, av.AudioStream]]:
    """The file's container and its main sound track."""
    with _open_file(path) as file:
        head = file.read(512)
        options = _WHITELISTS | ({"ignore_length": "1"} if wav_understates(file) else {})
        file.seek(0)
        try:
            container = av.open(file, "r", container_options=options, metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            raise InputError(_why_unopened(head)) from error
        with container:
            yield container, sound_tracks(container)[0]


def packets(
    container: InputContainer, *streams: Stream, on_break: Callable[[], None] = lambda: None
) -> Iterator[av.Packet]:
    """The packets of the given streams, or of all, up to the point where the file breaks off."""
    try:
        yield from container.demux(*streams)
    except (av.FFmpegError, OSError):
        on_break()
    except IndexError:  # a stream appeared in mid-file
        return


def check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(
            f"The recording is longer than the limit of {MAX_HOURS} hours. "
            "Split it into shorter recordings."
        )


def check_format(frame: av.AudioFrame) -> None:
    if frame.sample_rate not in SAMPLE_RATES:
        raise InputError(
            f"The recording's sample rate, {frame.sample_rate:,} Hz, is outside the limits of "
            f"{SAMPLE_RATES[0]:,} to {SAMPLE_RATES[-1]:,} Hz."
        )
    if frame.layout.nb_channels > MAX_CHANNELS:
        raise InputError(f"The recording has more than the limit of {MAX_CHANNELS} channels.")


def no_sound() -> InputError:
    return InputError(
        "The file holds no sound that can be read. It may be damaged, or the recording may "
        "have been stopped as soon as it began."
    )


def _open_file(path: Path) -> io.FileIO:
    try:
        if not path.is_file():
            raise InputError(
                "This is a folder, not a file." if path.is_dir() else "There is no such file."
            )
        size = path.stat().st_size
        if size == 0:
            raise InputError("The file is empty.")
        if size > MAX_BYTES:
            raise InputError(
                f"The file is larger than the limit of {MAX_BYTES // 1024**3} GiB. "
                "Save its sound alone, or split it."
            )
        file = DeletableFile(path)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error
    file.name = "recording"  # FFmpeg would take the extension as a hint, and it may be wrong
    return file


def sound_tracks(container: InputContainer) -> list[av.AudioStream]:
    """Those that can be read, with the main one first."""
    tracks = container.streams.audio
    if not tracks:
        if container.streams.video:
            raise InputError("The video has no sound track.")
        raise no_sound()
    # Phones add tracks in codecs of their own beside an ordinary one.
    readable = [track for track in tracks if track.codec_context is not None]
    if not readable:
        raise InputError("The sound is in a codec that cannot be read. Save it as WAV or MP3.")
    if len(readable) > MAX_TRACKS:
        raise InputError(f"The file has more than the limit of {MAX_TRACKS} sound tracks.")
    return sorted(readable, key=lambda each: av.stream.Disposition.default not in each.disposition)


def picture_tracks(container: InputContainer) -> list[av.VideoStream]:
    """Cover art is none."""
    cover = av.stream.Disposition.attached_pic
    return [track for track in container.streams.video if cover not in track.disposition]


def _why_unopened(head: bytes) -> str:
    for what, signatures in _SIGNATURES.items():
        if head.removeprefix(b"\xef\xbb\xbf").startswith(signatures):
            return f"The file is {what}. Choose a recording instead."
    if head[4:8] == b"ftyp" and head[8:12] not in (b"heic", b"avif"):
        return (
            "The file was cut off or damaged, and the index that it needs to play is missing. "
            "Copy it again from the device that recorded it."
        )
    if all(byte >= 32 or byte in b"\t\r\n" for byte in head):
        return "The file is a text document. Choose a recording instead."
    return f"The file is damaged, or is not a recording in one of these formats: {_FORMATS}."

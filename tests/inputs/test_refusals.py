"""What cannot be analysed is refused with its cause, in little memory and processor time."""

import multiprocessing
import os
import resource
import wave
import zipfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

import psutil
import pytest
from django.core.files.uploadedfile import TemporaryUploadedFile

from ml.audio.container import MAX_BYTES
from ml.formats import limits
from tests import media
from tests.inputs.doors import Command, Refused
from webapp.recordings.forms import SampleForm

# Three hours take 690 MB once decoded, and the speech models more.
SPARE_BYTES = 400 * 2**20
CPU_SECONDS = 10
TOO_MANY_MINUTES = 181


def holding(content):
    return lambda path: path.write_bytes(content)


def word_document(path):
    with zipfile.ZipFile(path, "w") as document:
        document.writestr("word/document.xml", "<document/>")


def long_wav(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, 4000, 0, "NONE", ""))
        file.writeframes(bytes(4000 * 60 * TOO_MANY_MINUTES))


def flac_that_claims_a_second(path):
    data = bytearray(media.write_long_silence(path, TOO_MANY_MINUTES).read_bytes())
    data[22:26] = (8000).to_bytes(4, "big")  # the header's count of samples
    path.write_bytes(data)


REFUSALS = {
    "empty.wav": (holding(b""), "is empty"),
    "empty-transcript.txt": (holding(b""), "is empty"),
    "report.mp3": (holding(b"%PDF-1.7\n" + bytes(200)), "a PDF document"),
    "notes.docx": (word_document, "a document"),
    "letter.txt": (holding(b"{\\rtf1 Dear parents}"), "a formatted document"),
    "list.m3u": (holding(b"#EXTM3U\n#EXTINF:4,\nsong.mp3\n"), "a playlist"),
    "mute.mp4": (lambda path: media.write_media(path, None, video="mpeg4"), "no sound track"),
    "no-index.m4a": (
        lambda path: media.cut_off(media.write_media(path, media.babble(2), codec="aac")),
        "was cut off",
    ),
    "long.wav": (long_wav, "limit of 3 hours"),
    "small.flac": (flac_that_claims_a_second, "limit of 3 hours"),
    "no-lengths.mkv": (
        lambda path: media.write_long_silence(path, TOO_MANY_MINUTES, "alac"),
        "limit of 3 hours",
    ),
    "large.txt": (holding(b"go " * (limits.MAX_BYTES // 3 + 1)), "limit of 10 MB"),
    "wordy.txt": (holding(b"go " * (limits.MAX_BYTES // 3)), "more than 100,000 words"),
    "lines.txt": (holding(b"go\n" * (limits.MAX_BYTES // 3)), "more than 100,000 words"),
    "blank.txt": (holding(b"go" + b"\n" * (limits.MAX_BYTES // 2)), "more than 200,000 lines"),
    "tiers.cha": (holding(b"*CHI:\tgo .\n" * (limits.MAX_BYTES // 11)), "more than 100,000 words"),
    "multiplied.cha": (holding(b"*CHI:\tgo" + b" [x 99]" * 9), "more than 100,000 words"),
    "nested.cha": (holding(b"*CHI:\t" + b"<" * 2**20), "more than 20 deep"),
    "unclear.cha": (holding(b"*AAA:\tgo .\n*BBB:\tno .\n"), "is the patient: AAA, BBB"),
}
FILES = {name: write for name, (write, _) in REFUSALS.items()}


def under_caps(attempt):
    """The message with which a forked child was refused. Past a cap, the child fails or dies."""
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, fork, initializer=_set_caps, initargs=[attempt]) as child:
        with pytest.raises(Refused) as refusal:
            child.submit(_run).result()
        return str(refusal.value)


def _set_caps(attempt):
    """The attempt comes this way since a fork need not pickle it."""
    _run.attempt = attempt
    most_bytes = psutil.Process().memory_info().vms + SPARE_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def _run():
    _run.attempt()


@pytest.fixture(scope="module", autouse=True)
def imported():
    """Once, and not again by each child under its caps."""
    for name in ("webapp.urls", "ml.pipeline", "ml.models.downloads"):
        import_module(name)


@pytest.mark.parametrize("name", REFUSALS)
def test_the_upload_page_names_the_cause(page, folder, name):
    assert REFUSALS[name][1] in under_caps(lambda: page.analyse(folder / name))


@pytest.mark.parametrize("name", REFUSALS)
def test_the_command_names_the_cause(folder, tmp_path, name):
    path = folder / name
    assert REFUSALS[name][1] in under_caps(lambda: Command([path], tmp_path).analyse(path))


def test_the_command_refuses_a_file_over_the_size_limit(tmp_path):
    path = media.write_media(tmp_path / "a.wav", media.babble(1))
    os.truncate(path, MAX_BYTES + 1)
    assert "limit of 2 GiB" in under_caps(lambda: Command([path], tmp_path).analyse(path))


def test_the_upload_form_refuses_a_file_over_the_size_limit(team):
    """The file is sparse and is handed to the form, as posting it would write 2 GiB."""

    def attempt():
        with TemporaryUploadedFile("a.wav", "audio/wav", MAX_BYTES + 1, None) as file:
            os.truncate(file.temporary_file_path(), file.size)
            form = SampleForm({"task": "monologue"}, {"file": file}, user=team.clinician)
            raise Refused(*form.errors["file"])

    assert "limit of 2 GiB" in under_caps(attempt)

import hashlib
import json
import sqlite3
from base64 import b64decode
from contextlib import closing

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from ml.reading.passages import PASSAGES
from tests.clinic import make_sample, make_session, make_team
from tests.media import babble, write_media
from tests.web.pages import text_of
from webapp.recordings.models import Sample

TWO_SPEAKERS = "@Begin\n*ANN:\tI [/] I want it .\n*BOB:\tyes .\n@End\n"


@pytest.fixture
def upload(session, as_clinician):
    def send(name=None, content=b"", headers=None, **fields):
        if name:
            fields["file"] = SimpleUploadedFile(name, content)
        address = reverse("add_sample", args=[session.pk])
        return as_clinician.post(address, {"task": "conversation", **fields}, headers=headers)

    return send


@pytest.fixture
def wav(tmp_path):
    return write_media(tmp_path / "sound.wav", babble(1)).read_bytes()


@pytest.mark.parametrize(("given", "kept"), [("", None), ("2", 2)])
def test_a_clinician_may_say_how_many_people_speak(upload, wav, given, kept):
    upload("talk.wav", wav, people=given)
    assert Sample.objects.get().people == kept


@pytest.mark.parametrize("name", ["Test Child.wav", "Test Child.MP3", "a.txt", "Test Child 子ども"])
def test_a_recording_is_kept_unchanged_under_a_name_that_says_nothing(upload, wav, name):
    answer = upload(name, wav)
    sample = Sample.objects.get()
    assert answer["Location"] == sample.get_absolute_url()
    assert (sample.source, sample.job.status, sample.original_name) == ("recording", "queued", name)
    assert sample.original.name == f"originals/{sample.pk}"
    with sample.original.open() as original:
        assert original.read() == wav
    assert sample.sha256 == hashlib.sha256(wav).hexdigest()


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "I I want the b-b-ball"},
        {"text": "*CHI:\tI [/] I want it ."},
        {"name": "notes.TXT", "content": "\ufeffI I want the ball\r\n".encode()},
        {"name": "talk.cha", "content": b"@Begin\n*CHI:\tI [/] I want it .\n@End\n"},
    ],
)
def test_a_transcript_can_be_typed_or_uploaded(upload, fields):
    upload(**fields)
    assert Sample.objects.get().source == "transcript"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.wav", b"", "empty"),
        ("report.mp3", b"%PDF-1.7 and so on", "PDF"),
        ("list.m3u", b"#EXTM3U\nsong.mp3\n", "playlist"),
        ("blank.txt", b" \n", "words|empty"),
        (None, b"", "Choose a file"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_what_was_typed(upload, name, content, cause):
    page = upload(name, content, task="reading", passage="own", passage_text="My own passage.")
    (message,) = page.context["form"].errors["file"]
    assert any(word in message for word in cause.split("|"))
    assert "My own passage." in page.text
    assert not Sample.objects.exists()


def test_the_upload_script_is_answered_in_json(upload, wav):
    headers = {"Accept": "application/json"}
    assert "not both" in upload("a.wav", wav, headers, text="hello").json()["errors"]["text"][0]
    assert upload("a.wav", wav, headers).json() == {"url": Sample.objects.get().get_absolute_url()}


def test_a_clinician_says_which_chat_speaker_is_the_patient(upload):
    refusal = text_of(upload(text=TWO_SPEAKERS))
    assert refusal.count("BOB") == 2
    upload(text=TWO_SPEAKERS, patient_code="*ANN:")
    assert Sample.objects.get().patient_code == "ANN"


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"task": "reading", "passage": PASSAGES[0].slug}, PASSAGES[0].text),
        ({"task": "reading", "passage": "own", "passage_text": "Pasted."}, "Pasted."),
        ({"task": "reading"}, ""),
        ({"task": "monologue", "passage": PASSAGES[0].slug}, ""),
    ],
)
def test_a_reading_keeps_its_passage(upload, fields, kept):
    upload(text="some words", **fields)
    assert Sample.objects.get().passage_text == kept


def test_a_pasted_passage_with_no_words_is_refused(upload):
    page = upload(text="some words", task="reading", passage="own", passage_text="...")
    assert "The passage has no words" in text_of(page)


def test_the_broker_is_told_nothing_about_the_sample(upload, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        upload("Secretname.txt", b"secret words")
    with closing(sqlite3.connect(settings.DATA_DIR / "broker.sqlite3")) as broker:
        (payload,) = broker.execute("SELECT payload FROM kombu_message ORDER BY id DESC").fetchone()
    job_id = str(Sample.objects.get().job.pk)
    assert json.loads(b64decode(json.loads(payload)["body"]))[:2] == [[job_id], {}]
    assert "secret" not in payload.lower()


def test_the_demo_is_added_once_and_is_marked_synthetic_everywhere(as_clinician):
    assert as_clinician.post("/demo/")["Location"] == as_clinician.post("/demo/")["Location"]
    sample = Sample.objects.get()
    records = [sample, sample.session, sample.session.patient]
    for address in ["/sessions/", "/patients/", *(each.get_absolute_url() for each in records)]:
        assert "Synthetic" in text_of(as_clinician.get(address))
    assert as_clinician.get(reverse("add_sample", args=[sample.session_id])).status_code == 404


def test_a_waiting_demo_shows_no_empty_card_of_actions(as_clinician):
    assert "Manage this sample" not in text_of(as_clinician.post("/demo/", follow=True))


def test_a_file_uploaded_twice_is_noticed_and_added_only_on_request(upload, wav, as_clinician):
    first = upload("a.wav", wav)["Location"]
    page = upload("renamed.wav", wav)
    assert "already in the session of 1 Jun 2024 for Test Child" in text_of(page)
    assert first in page.text
    assert Sample.objects.count() == 1
    second = upload("renamed.wav", wav, add_again="on")["Location"]
    assert second in as_clinician.get(first).text


def test_the_same_file_in_another_clinic_or_the_same_typed_words_is_no_repeat(upload):
    make_sample(make_session(make_team("south.example")), "the ball", original_name="a.txt")
    upload(text="the ball")
    upload(text="the ball")
    upload("a.txt", b"the ball")
    assert Sample.objects.count() == 4


@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "utf-16"])
def test_a_recording_can_come_with_its_transcript(upload, wav, encoding):
    text = TWO_SPEAKERS.replace("want", "↫w↫want").strip()
    given = {"transcript_text": text}
    if encoding:
        given = {"transcript_file": SimpleUploadedFile("a.cha", text.encode(encoding))}
    upload("a.wav", wav, patient_code="ANN", **given)
    sample = Sample.objects.get()
    assert (sample.source, sample.transcript, sample.patient_code) == ("recording", text, "ANN")


def test_a_transcript_that_cannot_go_with_the_sample_is_refused(upload, wav):
    assert "no words" in text_of(upload("a.wav", wav, transcript_text="..."))
    assert "goes with a recording" in text_of(upload(text="one", transcript_text="two"))
    assert not Sample.objects.exists()


@pytest.mark.parametrize("name", ["a." + "x" * 300, "a." + "陈" * 90, "x" * 300 + ".wav", "a.b?*:"])
def test_a_recording_is_taken_whatever_its_name(upload, tmp_path, name):
    upload(name, write_media(tmp_path / "sound.wav", babble(1)).read_bytes())
    assert Sample.objects.get().is_recording

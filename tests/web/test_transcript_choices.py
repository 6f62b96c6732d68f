"""What the page shows of a transcript, and the answers that the page and the API take."""

from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests import layouts
from tests.clinic import token_of, with_token
from tests.jobs import run_waiting
from tests.media import babble, write_media
from tests.web.pages import text_of
from webapp.recordings import forms
from webapp.recordings.models import Sample
from workers.runner import JobRunner

LONG_NAME = "Kit Test-Example, joining from the kitchen"
SAID = "We saw the red goat and fed it some hay."
TIDY = [("Jo", "What did you see there, and what did you do? " * 2), (LONG_NAME, SAID)] * 32
STUTTERED = [("Clinician", "Who is <b>it?"), ("Child", "My my d-dog.")] * 2


def file_of(name, talk):
    return SimpleUploadedFile(name, layouts.content(name, talk))


@pytest.fixture
def preview(session, as_clinician):
    return lambda **given: as_clinician.post(
        reverse("preview_transcript", args=[session.pk]), given
    )


def test_the_preview_shows_who_speaks_and_what_counts_and_stores_nothing(preview):
    page = preview(file=file_of("teams.vtt", STUTTERED))
    assert "Child Counted · 0:11 My my d-dog." in text_of(page)
    assert "Clinician Not counted · 0:02 Who is" in text_of(page)
    assert 'value="Child" checked' in page.text
    assert 'value="true" checked' in page.text
    assert "<b>" not in page.text
    assert not Sample.objects.exists()


def test_a_guess_is_not_ticked_and_a_tidy_export_is_not_suggested_as_verbatim(preview):
    page = preview(text=layouts.content("otter.txt", TIDY).decode())
    assert page.text.count(" checked") == 1
    assert 'value="false" checked' in page.text
    assert "Transcribed by" in text_of(page).partition("Left out")[2]


def test_the_preview_asks_about_an_unclear_chat_and_names_a_fault(preview):
    page = preview(text="*AAA:\thi .\n*BBB:\tyes .")
    assert (page.text.count('name="patient_code"'), "verbatim" in page.text) == (2, False)
    assert "not understood" in text_of(preview(text='{"text": "we go"}'))
    assert not preview(file=SimpleUploadedFile("sound.txt", b"RIFF\0\0\0\0WAVE")).text.strip()


def test_an_upload_is_parsed_once(session, as_clinician, monkeypatch):
    calls, real = [], forms.read_transcript
    monkeypatch.setattr(forms, "read_transcript", lambda text: calls.append(text) or real(text))
    given = {"task": "conversation", "text": "Jo: hi\nTest: we we go"}
    as_clinician.post(reverse("add_sample", args=[session.pk]), given)
    assert (Sample.objects.get().patient_code, len(calls)) == ("Test", 1)


def test_a_tidy_export_has_no_range_through_the_api_unless_it_is_verbatim(team, session):
    api, address = (
        with_token(token_of(team.clinician)),
        reverse("api_add_sample", args=[session.pk]),
    )
    given = {"task": "conversation", "patient_code": LONG_NAME, "add_again": True}
    ids = [
        api.post(address, {**given, **answer, "file": file_of("teams.docx", TIDY)}).json()["id"]
        for answer in ({}, {"verbatim": "true"})
    ]
    with closing(JobRunner()) as runner:
        run_waiting(runner)
    tidy, verbatim = (api.get(reverse("api_sample", args=[pk])).json()["result"] for pk in ids)
    assert (tidy["measures"]["syllables"], tidy["severity"]["range"]) == (320, None)
    assert [reason["code"] for reason in tidy["severity"]["withheld"]] == ["not_verbatim"]
    assert verbatim["severity"]["range"] == "below"


@pytest.mark.parametrize(("talk", "expected"), [(TIDY[:2], False), (STUTTERED, True)])
def test_a_word_document_that_comes_with_a_recording_is_judged_as_one(
    team, session, tmp_path, talk, expected
):
    with write_media(tmp_path / "a.wav", babble(1)).open("rb") as sound:
        given = {"file": sound, "transcript_file": file_of("paragraphs.docx", talk)}
        address = reverse("api_add_sample", args=[session.pk])
        with_token(token_of(team.clinician)).post(address, {"task": "conversation", **given})
    assert Sample.objects.get().verbatim is expected

"""Several files: as one call, and as the files of many people."""

import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from ml.audio.decode import decode
from tests.clinic import make_member, signed_in, token_of, with_token
from tests.jobs import run_waiting
from tests.media import babble, silence, with_ffmpeg, write_format, write_media
from webapp.api.document import openapi
from webapp.audit.models import AuditEntry
from webapp.core.files import local_path
from webapp.patients.models import Patient, PatientSession
from webapp.portal.sound import listen
from webapp.recordings.models import Sample

AS_THE_SCRIPT = {"Accept": "application/json"}
CHAT = """@UTF8
@Begin
@Participants:\tCHI Target_Child
@ID:\teng|test|CHI|4;06.|female|CWS||Target_Child|||
*CHI:\tI [/] I want the {} .
@End
"""


@pytest.fixture
def sides(tmp_path):
    child = write_format(tmp_path, "index-last.m4a", np.concatenate([babble(3), silence(3)]))
    adult = write_format(tmp_path, "44k.wav", np.concatenate([silence(3), babble(3, seed=1)]))
    return {"child.m4a": child.read_bytes(), "adult.wav": adult.read_bytes()}


@pytest.fixture
def submit(team, session):
    def send(field, files, **more):
        given = {"task": "conversation", field: [SimpleUploadedFile(*each) for each in files]}
        return client.post(reverse("api_add_sample", args=[session.pk]), given | more)

    client = with_token(token_of(team.clinician))
    return send


def test_a_calls_files_make_one_sample_with_a_channel_each(submit, sides, settings):
    assert submit("call_files", sides.items()).status_code == 202
    sample = Sample.objects.get()
    assert sample.original_name == "adult.wav + child.m4a (call).mkv"
    with local_path(sample.original) as path:
        assert len(decode(path).channels) == 2

    again = submit("call_files", reversed(sides.items()))
    assert (again.status_code, again.json()["sample_id"]) == (409, str(sample.pk))
    assert not list(settings.SCRATCH_DIR.glob("*.mkv"))


def test_a_call_is_noticed_if_one_of_its_files_is_a_sample_already(submit, sides):
    assert submit("file", list(sides.items())[:1]).status_code == 202
    assert submit("call_files", sides.items()).status_code == 409
    assert submit("call_files", sides.items(), add_again=True).status_code == 202


def test_several_files_are_never_taken_for_a_call_and_none_is_dropped(submit, sides):
    answer = submit("file", sides.items())
    assert answer.status_code == 422
    assert "A sample takes one file" in answer.text
    assert not Sample.objects.exists()


@pytest.mark.parametrize(
    ("other", "more", "cause"),
    [
        (None, {}, "from 2 to 16 recordings"),
        (("notes.pdf", b"%PDF-1.4"), {}, "notes.pdf: The file is a PDF"),
        (("empty.wav", b""), {}, "empty.wav: The file is empty"),
        (("words.txt", b"I want it"), {}, "words.txt is a transcript"),
        ("copy", {}, "copy.m4a is the same file as child.m4a"),
        (("a.wav", b"RIFF"), {"text": "I want it"}, "no other file or typed text"),
    ],
)
def test_a_bad_call_names_its_cause_and_adds_nothing(submit, sides, other, more, cause):
    child = ("child.m4a", sides["child.m4a"])
    other = ("copy.m4a", child[1]) if other == "copy" else other
    answer = submit("call_files", filter(None, [child, other]), **more)
    assert answer.status_code == 422
    assert cause in answer.text
    assert not Sample.objects.exists()


def test_the_reference_has_a_calls_files():
    routes = openapi()["paths"]["/api/v1/sessions/{session_id}/samples"]
    form = routes["post"]["requestBody"]["content"]["multipart/form-data"]["schema"]
    assert "array" in str(form["properties"]["call_files"])
    assert "call_files" not in form["required"]


def add_person(client, name, text):
    given = {"task": "conversation", "file": SimpleUploadedFile(name, text.encode())}
    return client.post(reverse("add_people"), given, headers=AS_THE_SCRIPT)


def table_of(client):
    answer = client.get(reverse("added_files_csv"), {"day": timezone.localdate()})
    return list(csv.DictReader(io.StringIO(answer.getvalue().decode("utf-8-sig"))))


def test_each_persons_file_gets_a_patient_and_a_row(team, as_clinician, runner):
    for name, word in (("=01.cha", "ball"), ("02.cha", "cat")):
        assert add_person(as_clinician, name, CHAT.format(word)).status_code == 200
    assert add_person(as_clinician, "copy.cha", CHAT.format("cat")).json()["earlier"]
    assert add_person(as_clinician, "03.wav", "not a recording").status_code == 422
    assert not as_clinician.post(
        reverse("add_people"), {"task": "reading", "text": "hi"}
    ).has_header("Location")
    assert set(Patient.objects.values_list("name", "clinician")) == {
        (name, team.clinician.pk) for name in ("=01", "02")
    }
    assert PatientSession.objects.count() == 2
    assert {(row["status"], row["syllables"]) for row in table_of(as_clinician)} == {
        ("queued", "NA")
    }

    run_waiting(runner)
    first, second = table_of(as_clinician)
    assert not first["file"].startswith("=")
    wanted = {"file": "02.cha", "status": "draft", "syllables": "4", "age_months": "54.0"}
    assert (wanted | {"sex": "female", "group": "CWS"}).items() <= second.items()
    exported = AuditEntry.objects.filter(action="exported").values_list("person_id", flat=True)
    assert set(exported) == set(Patient.objects.values_list("pk", flat=True))
    colleague = signed_in(make_member(team, "other"))
    assert (
        colleague.get(reverse("added_files_csv"), {"day": timezone.localdate()}).status_code == 302
    )


@pytest.mark.parametrize(("second", "is_silent"), [(babble(4), False), (silence(4), True)])
def test_the_portal_hears_every_track(tmp_path, second, is_silent):
    inputs = ["-i", write_media(tmp_path / "0.wav", silence(4))]
    inputs += ["-i", write_media(tmp_path / "1.wav", second)]
    both = with_ffmpeg(tmp_path / "both.m4a", *inputs, "-map", "0", "-map", "1")
    assert listen(both).is_silent == is_silent

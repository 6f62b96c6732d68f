import csv
import io
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from django.urls import reverse
from django.utils import timezone

from ml.audio.decode import decode
from ml.audio.windows import cut
from ml.counting.voices import with_voices
from ml.measures import measure
from ml.training.labelled_folder import read_labelled_folder
from ml.types import Span
from tests.clinic import make_draft, make_patient, make_session, make_team, speech
from tests.reports import edit, sign
from webapp.patients.consent import withdraw
from webapp.patients.models import Patient
from webapp.recordings.models import Sample


def rows(client, **wishes):
    content = client.get(reverse("research_csv"), wishes).getvalue().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


def archive(client):
    return zipfile.ZipFile(io.BytesIO(client.get(reverse("training_zip")).getvalue()))


def signed_recording(team, **consent):
    session = make_session(team, make_patient(team, **consent))
    return sign(make_draft(session, speech(3, repeated=1), seconds=2))


def test_the_measures_file_follows_a_patient_without_identifying_them(as_admin, team):
    patient = make_patient(team, "Secretname", record_number="R-17", consents_to_research=True)
    for day, repeated in ((date(2024, 7, 1), 2), (date(2024, 6, 1), 5)):
        session = make_session(team, patient, date=day, notes="Secretnote")
        sign(make_draft(session, speech(100, repeated=repeated)), narrative="Secretstory")
    make_draft(session, speech(10))
    table = rows(as_admin)
    assert [(r["session"], r["day"], r["age_months"], r["percent_ss"]) for r in table] == [
        ("1", "0", "51", "5.0"),
        ("2", "30", "52", "2.0"),
    ]
    assert {row["patient"] for row in table} == {rows(as_admin)[0]["patient"]}
    for private in ("Secret", "R-17", "2024-", "2020-", "Test", patient.pk.hex[:8]):
        assert private not in str(table)
    assert [row["status"] for row in rows(as_admin, drafts=1)] == ["signed", "draft", "signed"]


def test_each_export_needs_its_own_consent(as_admin, team):
    signed_recording(team)
    signed_recording(
        make_team("south.example"), consents_to_research=True, consents_to_training=True
    )
    signed_recording(team, consents_to_research=True)
    assert (len(rows(as_admin)), len(archive(as_admin).namelist())) == (1, 1)
    for patient in Patient.objects.filter(clinic=team.clinic):
        withdraw(patient, ["research"], by=team.admin)
    signed_recording(team, consents_to_training=True)
    assert (len(rows(as_admin)), len(archive(as_admin).namelist())) == (0, 3)


@pytest.mark.parametrize(
    ("model", "change"),
    [
        (Sample, {"voided_at": timezone.now()}),
        (Patient, {"deleted_at": timezone.now()}),
        (Patient, {"is_demo": True}),
    ],
)
def test_voided_deleted_and_demo_records_are_never_exported(model, change, as_admin, team):
    signed_recording(team, consents_to_research=True, consents_to_training=True)
    model.objects.update(**change)
    assert (rows(as_admin), len(archive(as_admin).namelist())) == ([], 1)


@pytest.mark.usefixtures("storage")
def test_the_training_folder_names_a_lost_recording_and_has_the_rest(as_admin, team, tmp_path):
    lost, _ = (signed_recording(team, consents_to_training=True) for _ in range(2))
    lost.job.draft.playback.delete(save=False)
    archive(as_admin).extractall(tmp_path)
    assert len(read_labelled_folder(tmp_path / "hearken-training")) == 1
    assert (tmp_path / "hearken-training" / "MISSING.txt").read_text().count("conversation-") == 1


def test_the_training_folder_reads_back_with_only_the_patient_audible(as_admin, team, tmp_path):
    session = make_session(team, make_patient(team, "Secretname", consents_to_training=True))
    # An edited line is read again, so only the two repetitions may say a word twice.
    said = "we we saw saw one big red fox did it run off and it ran down to the old barn"
    talk = speech(18, repeated=2, blocks=1)
    words = tuple(replace(w, text=text) for w, text in zip(talk.words, said.split(), strict=True))
    talk = with_voices(replace(talk, words=words), [0] * 8 + [1] * 4 + [0] * 8)
    sample = make_draft(session, talk, seconds=8, original_name="secretfile.mov")
    edit(sample, "choose_patient", voice=0)
    edit(sample, "change_word", word="w14", text="secretword")
    edit(sample, "assign", first="w14", last="w15", voice=None)
    edit(sample, "insert_word", word="w5", before=False, text="zebra")
    signed = sign(sample).sign_offs.get().counted.analysis
    make_draft(session, speech(3), seconds=1)

    found = archive(as_admin)
    found.extractall(tmp_path)
    [recording] = read_labelled_folder(tmp_path / "hearken-training")
    for name in found.namelist():
        assert b"secret" not in (name.encode() + found.read(name)).lower()
    assert measure(recording.analysis).counts == measure(signed).counts
    assert measure(recording.analysis).syllables == measure(signed).syllables == 14
    sound, played = decode(recording.path).samples, decode(sample.job.draft.playback.path).samples
    assert len(sound) == len(played)
    for silent in (Span(2400, 3600), Span(4200, 4800), Span(6200, 8000)):
        assert cut(played, silent).any()
        assert not cut(sound, silent).any()
    for kept in (Span(0, 2400), Span(3600, 4200), Span(4800, 6000)):
        assert (cut(sound, kept) == cut(played, kept)).all()

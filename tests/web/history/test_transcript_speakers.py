"""Which of a transcript's speakers is the patient."""

import pytest
from django.urls import reverse

from ml.formats.named_speakers import speaker_called
from ml.formats.transcript import read_transcript
from ml.tagging.transcripts import analyse_transcript
from tests.clinic import confirm_voice, make_patient, make_session, sign
from tests.editing import tagger
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.analysis import drafts
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample
from webapp.review.result import result_of

TALK = "Ann: Tell me what you did at the park today.\nSam: I I ran."
CHAT = "@Participants:\t{}\n*AAA:\thi .\n*BBB:\tyes .\n"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Sam Test", TALK, "Sam"),
        ("Test, Sam", TALK, "Sam"),
        ("Zoë Test", "Ann: hi\nZOË TEST: yes", "ZOË TEST"),
        ("Sam Test", "Mrs Test: hi\nTest: yes", None),
        ("Sam Test", "Sam Other: hi\nAnn: yes", None),
        ("Sam Test", "Sam's mum: hi\nAnn: yes", None),
        ("Sam Test", "Sam: hi\nSam Test: yes", None),
        ("Sam Test", "*ANN:\thi .\n*SAM:\tyes .", "SAM"),
        ("Sam Test", CHAT.format("AAA Sam Father, BBB Sam_Test Child"), "BBB"),
        ("Sam Test", "I I ran", None),
        ("", TALK, None),
        ("Sam Test", "Ann: hi\nSam's iPad (2): yes", "Sam's iPad (2)"),
        ("Sam Test", "Ann: hi\nTest, Sam (Guest): yes", "Test, Sam"),
        ("Sam Test", "Ann: hi\nSam (Dad): yes", None),
    ],
)
def test_a_speaker_is_known_by_the_patients_name(name, text, expected):
    assert speaker_called(name, read_transcript(text)) == expected


def analysed():
    claim = lifecycle.claim_next("transcript", "test")
    sample = Sample.objects.get(job=claim.job_id)
    drafts.store(claim, sample, analyse_transcript(TALK, tagger(), sample.patient_code or None))
    return result_of(Sample.objects.get())


def add(client, team, name):
    session = make_session(team, make_patient(team, name))
    client.post(reverse("add_sample", args=[session.pk]), {"task": "conversation", "text": TALK})
    return analysed()


def test_the_speaker_with_the_patients_name_is_counted_though_another_talks_more(
    team, as_clinician
):
    result = add(as_clinician, team, "Sam Test")
    assert (result.measures.words, result.voices_confirmed) == (2, True)


def test_a_wrong_guess_stops_counting_even_after_it_was_confirmed(team, as_clinician):
    sample = add(as_clinician, team, "Test Child").sample
    confirm_voice(sample, by=team.clinician)
    assert "Choose another speaker" in text_of(as_clinician.get(sample.get_absolute_url()))
    open_form(as_clinician, reverse("choose_speaker", args=[sample.pk])).send(code="Sam")
    assert result_of(Sample.objects.get()) is None
    result = analysed()
    assert (result.measures.words, result.measures.stutter_like) == (2, 1)
    assert (result.status, result.voices_confirmed) == ("draft", True)


def test_a_signed_result_stands_when_the_patient_is_swapped(team, as_clinician):
    sample = add(as_clinician, team, "Sam Test").sample
    sign(sample)
    open_form(as_clinician, reverse("choose_speaker", args=[sample.pk])).send(code="Ann")
    result = analysed()
    assert (result.status, result.measures.words) == ("signed", 2)
    assert "newer analysis" in text_of(as_clinician.get(sample.get_absolute_url()))

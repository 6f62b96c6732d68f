"""Jobs run with a real model process."""

from pathlib import Path

import pytest
from django.core.files import File

from ml.measures import measure
from tests.clinic import make_sample, make_session
from tests.jobs import run_waiting
from tests.media import synthetic_speech, write_media
from webapp.analysis.adding import add_sample
from webapp.analysis.models import Job
from webapp.recordings.models import Sample
from workers import model_process


def job_of(sample):
    return Job.objects.get(sample=sample)


def test_a_bad_sample_fails_at_once_and_the_rest_go_on(team, runner):
    session = make_session(team)
    lost = make_sample(session)
    Path(lost.original.path).unlink()
    reading = make_sample(
        session, "I I saw a cap on the mat", passage_text="I saw a cat on the mat."
    )
    chat = make_sample(session, "*ANN:\tone two .\n*BOB:\tyes .\n", patient_code="BOB")

    run_waiting(runner)

    assert (job_of(lost).status, job_of(lost).attempt) == ("failed", 1)
    assert job_of(lost).failure
    analysis = job_of(reading).draft.analysis
    assert [event.kind for event in analysis.events] == ["word_repetition"]
    assert [(miscue.kind, miscue.expected) for miscue in analysis.miscues] == [("misread", "cat")]
    assert measure(job_of(chat).draft.analysis).syllables == 1


def test_a_model_process_that_hangs_is_killed_and_the_job_fails_visibly(team, runner, monkeypatch):
    monkeypatch.setattr(model_process, "STALL_SECONDS", 0)
    sample = make_sample(make_session(team))
    run_waiting(runner)
    job = job_of(sample)
    assert (job.status, job.attempt, job.failure) == ("failed", 3, model_process.STALLED)


@pytest.mark.models
@pytest.mark.parametrize("model_set", ["open", "full"])
def test_a_recording_that_comes_with_its_transcript_keeps_those_words(
    team, runner, tmp_path, model_set
):
    """The transcript has "wont" where the voice says "want", which no recogniser would write."""
    team.clinic.model_set = model_set
    team.clinic.save()
    sound = write_media(tmp_path / "a.wav", synthetic_speech("I want the big yellow ball"))
    sample = Sample(
        session=make_session(team),
        task="monologue",
        source="recording",
        transcript="I wont the big yellow ball",
        added_by=team.clinician,
    )
    with sound.open("rb") as content:
        add_sample(sample, File(content))
    run_waiting(runner)
    assert job_of(sample).failure == ""
    words = job_of(sample).draft.analysis.words
    assert [word.text.lower() for word in words] == sample.transcript.lower().split()
    assert words[-1].span.start_ms > words[2].span.start_ms

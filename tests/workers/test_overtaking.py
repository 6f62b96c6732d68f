"""Short recordings pass a long one, which rests meanwhile and still ends."""

import numpy as np
import pytest
from django.core.files import File

from ml.audio.decode import SAMPLE_RATE, decode
from ml.demo import DEMO_RECORDING
from tests.clinic import make_sample, make_session
from tests.faults.steps import job
from tests.jobs import run_oldest
from tests.media import silence, write_media
from tests.server import MODELS_PATIENCE_SECONDS, Visitor, spawned_by, wait_until
from tests.workers.counting import Count
from webapp.analysis.adding import add_sample
from webapp.analysis.models import Job
from webapp.jobs import broker, lifecycle
from webapp.jobs.models import LONG_MS
from webapp.recordings.models import Sample
from workers import attempt
from workers.kinds import ATTEMPTS


def end_at_once(claim, scratch, run):
    lifecycle.finish(claim, lambda: None)


def test_a_long_recording_is_passed_on_to_its_own_queue_at_the_cost_of_no_attempt(
    team, runner, tmp_path, monkeypatch
):
    monkeypatch.setitem(ATTEMPTS, Job, end_at_once)
    session = make_session(team)
    for minutes in (11, 9, 1):
        sound = write_media(tmp_path / f"{minutes}.wav", silence(60 * minutes))
        sample = Sample(session=session, task="reading", source="recording", added_by=team.admin)
        with sound.open("rb") as content:
            add_sample(sample, File(content))
    broker.purge("long-recording")

    while run_oldest(runner, "recording"):
        pass

    found = Job.objects.order_by("queued_at").values_list("status", "attempt")
    assert list(found) == [("queued", 0), ("done", 1), ("done", 1)]
    assert broker.message_count("long-recording") == 1


def test_a_long_job_rests_while_a_short_one_runs_but_only_for_so_long(
    team, runner, tmp_path, monkeypatch
):
    request = Count(tmp_path / "tally", tmp_path / "stop")
    session = make_session(team)
    long, _ = (make_sample(session, source="recording").job for _ in range(2))
    Job.objects.filter(pk=long.pk).update(length_ms=LONG_MS)
    resting, renew = [], lifecycle.renew

    def count(claim, scratch, run):
        assert run(request) == "counted"
        lifecycle.finish(claim, lambda: None)

    def watch(claim, stage, *report):
        """Once a second: overtake, see it rest, use up its patience, and see it go on."""
        tally = request.tally.stat().st_size if request.tally.exists() else 0
        if stage == "paused":
            resting.append(tally)
            if len(resting) == 4:
                monkeypatch.setattr(attempt, "MOST_PAUSED_SECONDS", 1)
        elif resting and tally > resting[-1]:
            request.stop.touch()
        elif tally and not resting:
            # Only this thread can see the test's rows, so no second one can run the short job.
            runner._claims["recording"] = lifecycle.claim_next("recording", "test")
        return renew(claim, stage, *report)

    monkeypatch.setitem(ATTEMPTS, Job, count)
    monkeypatch.setattr(lifecycle, "renew", watch)
    run_oldest(runner, "long-recording")
    assert resting[-1] == resting[-2] < request.tally.stat().st_size
    assert Job.objects.values_list("status", "attempt").get(pk=long.pk) == ("done", 1)


@pytest.mark.models
def test_with_one_worker_a_short_sample_is_drafted_in_the_middle_of_a_long_one(server, tmp_path):
    speech = decode(DEMO_RECORDING).samples
    length = 2 * LONG_MS * SAMPLE_RATE // 1000
    visitor = Visitor(server.start())
    long = visitor.add_file(write_media(tmp_path / "long.wav", np.resize(speech, length)))

    def standing():
        return visitor.http.get(f"{long}status/").json()

    wait_until(lambda: standing()["time_left"], MODELS_PATIENCE_SECONDS)
    short = visitor.add_file(write_media(tmp_path / "short.wav", speech[: 10 * SAMPLE_RATE]))
    wait_until(lambda: "shorter sample" in standing()["headline"])
    assert "Unreviewed draft" in visitor.page_once_ended(short, MODELS_PATIENCE_SECONDS)
    rested_at = standing()["percent"]
    wait_until(lambda: standing()["percent"] > rested_at, MODELS_PATIENCE_SECONDS)
    assert job(server, long) == ("running", 1, 1, 0)

    visitor.post(f"{long}cancel/")
    wait_until(lambda: len(spawned_by(server.worker)) == 1)
    assert job(server, long) == ("cancelled", 1, 1, 0)

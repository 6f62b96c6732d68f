"""Short recordings pass a long one, which rests meanwhile and still ends."""

import threading
from contextlib import closing

import numpy as np
import pytest
from django.core.files import File

from ml.audio.decode import SAMPLE_RATE, decode
from ml.demo import DEMO_RECORDING
from tests.clinic import make_sample, make_session
from tests.faults.steps import job
from tests.media import silence, write_media
from tests.server import MODELS_PATIENCE_SECONDS, Visitor, spawned_by, wait_until
from tests.workers.counting import Count
from webapp.analysis.adding import add_sample
from webapp.analysis.models import Job
from webapp.jobs import lifecycle
from webapp.recordings.models import Sample
from workers import lane as lane_module
from workers.lane import Lane
from workers.overtaking import LONG_MS, overtake


def new_lane():
    return Lane("recording", "test", threading.Event())


def end_at_once(claim, scratch, run):
    lifecycle.finish(claim, lambda: None)


def count(claim, scratch, run):
    assert run(count.request) == "counted"
    lifecycle.finish(claim, lambda: None)


@pytest.mark.parametrize(
    ("running_minutes", "statuses"),
    [(12, ["queued", "done", "done"]), (9, ["queued", "queued", "queued"])],
)
def test_only_much_shorter_recordings_pass_and_only_a_long_one(
    team, tmp_path, monkeypatch, running_minutes, statuses
):
    monkeypatch.setattr(Job, "ATTEMPT", "tests.workers.test_overtaking.end_at_once")
    session = make_session(team)
    for minutes in (running_minutes, 5, 1, 3):
        sound = write_media(tmp_path / f"{minutes}.wav", silence(60 * minutes))
        sample = Sample(session=session, task="reading", source="recording", added_by=team.admin)
        with sound.open("rb") as content:
            add_sample(sample, File(content))
    main = new_lane()
    main.claim = main.claim_next()

    overtake(main, new_lane())

    found = Job.objects.order_by("queued_at").values_list("status", flat=True)
    assert list(found) == ["running", *statuses]
    assert main.overtaken is None


def test_an_overtaken_job_rests_but_only_for_so_long(team, tmp_path, monkeypatch):
    monkeypatch.setattr(Job, "ATTEMPT", "tests.workers.test_overtaking.count")
    count.request = request = Count(tmp_path / "tally", tmp_path / "stop")
    make_sample(make_session(team), source="recording")
    lane, resting, renew = new_lane(), [], lifecycle.renew

    def watch(claim, stage, *report):
        """Once a second: overtake, see it rest, use up its patience, and see it go on."""
        tally = request.tally.stat().st_size if request.tally.exists() else 0
        if stage == "paused":
            resting.append(tally)
            if len(resting) == 4:
                monkeypatch.setattr(lane_module, "MOST_PAUSED_SECONDS", 1)
        elif resting and tally > resting[-1]:
            request.stop.touch()
        elif tally:
            lane.overtaken = claim
        return renew(claim, stage, *report)

    monkeypatch.setattr(lifecycle, "renew", watch)
    with closing(lane):
        lane.analyse_waiting()
    assert resting[-1] == resting[-2] < request.tally.stat().st_size
    assert Job.objects.values_list("status", "attempt").get() == ("done", 1)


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
    wait_until(lambda: not spawned_by(server.worker))
    assert job(server, long) == ("cancelled", 1, 1, 0)

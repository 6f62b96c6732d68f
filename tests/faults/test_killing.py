"""Real processes, killed in mid-analysis."""

import os
import signal
from uuid import UUID

import pytest

from ml.demo import DEMO_RECORDING
from tests.server import MODELS_PATIENCE_SECONDS, Visitor, is_alive, wait_until

pytestmark = pytest.mark.faults


def job(server, sample):
    """The job's status, attempt and tries, and the number of the sample's drafts."""
    (row,) = server.query(
        "SELECT status, attempt, tries, (SELECT count(*) FROM analysis_draft WHERE sample_id = ?1)"
        " FROM analysis_job WHERE sample_id = ?1",
        UUID(sample.split("/")[-2]).hex,
    )
    return row


@pytest.fixture
def stuck(server):
    """A sample in mid-analysis, which stays so because its model process is suspended."""
    visitor = Visitor(server.start())
    visitor.page_once_ended(visitor.add_transcript())
    server.model_process.suspend()
    sample = visitor.add_transcript()
    wait_until(lambda: job(server, sample)[0] == "running")
    return visitor, sample


def test_a_job_outlives_its_model_process(server, stuck):
    visitor, sample = stuck
    server.model_process.kill()
    assert "Unreviewed draft" in visitor.page_once_ended(sample)
    assert job(server, sample) == ("done", 2, 2, 1)


def test_a_job_outlives_its_worker(server, stuck):
    visitor, sample = stuck
    model_process = server.model_process
    server.worker.kill()
    model_process.resume()
    wait_until(lambda: not is_alive(model_process))
    assert "Unreviewed draft" in visitor.page_once_ended(sample)
    assert job(server, sample) == ("done", 2, 2, 1)


def test_jobs_outlive_the_whole_server_and_its_brokers_messages(server, stuck):
    visitor, sample = stuck
    waiting = visitor.add_transcript()
    os.killpg(server.process.pid, signal.SIGKILL)
    server.process.wait()
    (server.data / "broker.sqlite3").unlink()
    server.start()
    for each in (sample, waiting):
        assert "Unreviewed draft" in visitor.page_once_ended(each)
    assert job(server, sample) == ("done", 2, 2, 1)
    assert job(server, waiting) == ("done", 1, 1, 1)


@pytest.mark.parametrize(
    "stop",
    [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGTERM)],
    ids=["Ctrl-C", "SIGTERM"],
)
def test_stopping_ends_every_process_and_hands_the_job_back(server, stuck, stop):
    _, sample = stuck
    children = server.process.children(recursive=True)
    stop(server.process.pid)
    assert server.process.wait() == 0
    wait_until(lambda: not any(map(is_alive, children)))
    assert job(server, sample) == ("queued", 1, 0, 0)
    assert "Traceback" not in server.log


@pytest.mark.models
def test_killing_the_server_in_mid_recording_leaves_no_orphan_and_loses_nothing(server):
    visitor = Visitor(server.start())
    sample = visitor.add_file(DEMO_RECORDING)
    wait_until(lambda: server.query("SELECT 1 FROM analysis_job WHERE stage != ''"))
    children = server.process.children(recursive=True)
    server.process.kill()
    server.process.wait()
    wait_until(lambda: not any(map(is_alive, children)))
    assert job(server, sample) == ("running", 1, 1, 0)

    server.start()
    assert "Unreviewed draft" in visitor.page_once_ended(sample, MODELS_PATIENCE_SECONDS)
    assert job(server, sample) == ("done", 2, 2, 1)


def test_killing_only_the_server_leaves_no_orphan(server):
    visitor = Visitor(server.start())
    visitor.page_once_ended(visitor.add_transcript())
    children = server.process.children(recursive=True)
    assert server.model_process in children
    server.process.kill()
    wait_until(lambda: not any(map(is_alive, children)))

"""Real processes, killed in mid-work, on one machine and on PostgreSQL, Redis and S3."""

import os
import signal
import socket

import pytest
import requests

from ml.demo import DEMO_RECORDING
from tests.faults.steps import get_stuck, has_one_draft, job
from tests.server import MODELS_PATIENCE_SECONDS, Visitor, is_alive, spawned_by, wait_until

pytestmark = pytest.mark.faults


def test_a_job_outlives_its_model_process_and_its_worker(either_server):
    server = either_server.start()
    visitor = Visitor(server)

    sample = get_stuck(server, visitor)
    server.model_process.kill()
    assert has_one_draft(server, visitor, sample)
    assert job(server, sample) == ("done", 2, 2, 1)

    sample = get_stuck(server, visitor)
    model_process = server.model_process
    server.worker.kill()
    model_process.resume()
    wait_until(lambda: not is_alive(model_process))
    assert has_one_draft(server, visitor, sample)
    assert job(server, sample) == ("done", 2, 2, 1)
    wait_until(lambda: not any((server.data / "hearken-scratch" / "attempts").iterdir()))


def test_what_was_accepted_outlives_the_whole_server_and_half_an_upload_leaves_nothing(
    either_server,
):
    server = either_server.start()
    visitor = Visitor(server)
    sample = get_stuck(server, visitor)
    waiting = visitor.add_transcript()
    with socket.create_connection(("127.0.0.1", server.port)) as upload:
        path = visitor.upload.removeprefix(server.url)
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {2**23}\r\n\r\n"
        upload.sendall(head.encode() + bytes(2**22))
        os.killpg(server.process.pid, signal.SIGKILL)
        server.process.wait()
    (server.data / "broker.sqlite3").unlink(missing_ok=True)

    server.start()
    assert has_one_draft(server, visitor, sample)
    assert has_one_draft(server, visitor, waiting)
    assert [job(server, sample), job(server, waiting)] == [("done", 2, 2, 1), ("done", 1, 1, 1)]
    assert server.query("SELECT count(*) FROM recordings_sample") == [(3,)]
    assert "No record names" not in server.run("doctor", "--quick").stdout


@pytest.mark.parametrize(
    "stop",
    [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGTERM)],
    ids=["Ctrl-C", "SIGTERM"],
)
def test_stopping_ends_every_process_and_hands_the_job_back(server, stop):
    sample = get_stuck(server, Visitor(server.start()))
    children = server.process.children(recursive=True)
    stop(server.process.pid)
    assert server.process.wait() == 0
    wait_until(lambda: not any(map(is_alive, children)))
    assert job(server, sample) == ("queued", 1, 0, 0)
    assert "Traceback" not in server.log


@pytest.mark.models
def test_killing_the_server_in_mid_recording_leaves_no_orphan_and_loses_nothing(server, full_stack):
    server.variables |= full_stack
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
    assert visitor.http.get(f"{sample}audio/", headers={"Range": "bytes=0-9"}).status_code == 206


def test_killing_only_the_server_leaves_no_orphan(server):
    visitor = Visitor(server.start())
    visitor.page_once_ended(visitor.add_transcript())
    children = server.process.children(recursive=True)
    assert server.model_process in children
    server.process.kill()
    wait_until(lambda: not any(map(is_alive, children)))


def test_separate_workers_share_the_queue_and_outlive_the_web_server_and_each_other(
    server, full_stack
):
    server.variables |= full_stack
    visitor = Visitor(server.start("--no-worker"))
    first = visitor.add_transcript()
    assert "Waiting for the analysis worker" in visitor.http.get(first).text
    doomed = server.launch("worker", "--name", "doomed")
    assert has_one_draft(server, visitor, first)
    (model_process,) = spawned_by(doomed)
    model_process.suspend()
    held = visitor.add_transcript()
    wait_until(lambda: job(server, held)[0] == "running")
    others = [visitor.add_transcript() for _ in range(6)]

    server.process.kill()
    server.process.wait()
    with pytest.raises(requests.ConnectionError):
        visitor.http.get(first)
    for name in ("one", "two"):
        server.launch("worker", "--name", name)
    wait_until(lambda: all(job(server, each) == ("done", 1, 1, 1) for each in others))
    assert job(server, held)[0] == "running"

    os.killpg(doomed.pid, signal.SIGKILL)
    doomed.wait()
    # As it would be half a minute later.
    server.query("UPDATE analysis_job SET lease_until = now() WHERE status = 'running' RETURNING 1")
    wait_until(lambda: job(server, held) == ("done", 2, 2, 1))

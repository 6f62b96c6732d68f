"""The disk that holds the data folder fills up."""

import resource
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.faults.steps import get_stuck, has_one_draft, job
from tests.server import Visitor, wait_until
from webapp.operations.disk import RESERVE_BYTES

pytestmark = pytest.mark.faults


@pytest.fixture
def is_mounted(either_server):
    """Whether the data folder could be given a small disk of its own."""
    folder = either_server.data
    folder.mkdir()
    options = f"size={2 * RESERVE_BYTES},mode=700"
    mount = subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder])
    yield mount.returncode == 0
    if mount.returncode == 0:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(server):
    ballast = server.data / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))
    yield
    ballast.unlink()


@contextmanager
def writes_refused(server):
    """Where no disk may be mounted, a limit on file size fails every write in much the same way."""
    processes = [server.process, *server.process.children(recursive=True)]
    limits = server.process.rlimit(resource.RLIMIT_FSIZE)
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    yield
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_loses_nothing_that_was_accepted(either_server, is_mounted):
    server = either_server.start()
    visitor = Visitor(server)
    sample = get_stuck(server, visitor)
    waiting = visitor.add_transcript("and and then " * 2000)

    with (filled if is_mounted else writes_refused)(server):
        refusal = visitor.try_file("refused.txt", b"never accepted")
        assert not refusal.ok
        if is_mounted:
            assert (refusal.status_code, "too full" in refusal.json()["detail"]) == (507, True)
        model_process = server.model_process
        model_process.resume()
        logged = len(server.log)
        wait_until(lambda: len(server.log) > logged or not is_mounted)
        wait_until(lambda: model_process.cpu_percent(1) == 0)

    for each in (sample, waiting):
        if "disk may be full" in visitor.page_once_ended(each):
            assert job(server, each)[3] == 0
            visitor.post(f"{each}retry/")
        assert has_one_draft(server, visitor, each)
    assert has_one_draft(server, visitor, visitor.add_transcript())
    assert server.query("SELECT count(*) FROM recordings_sample") == [(4,)]
    findings = server.run("doctor", "--quick")
    assert findings.returncode == 0, findings.stdout
    assert "No record names" not in findings.stdout

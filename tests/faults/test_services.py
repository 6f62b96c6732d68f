"""The broker and the database misbehave under a real server."""

import pytest
import requests

from tests.faults.steps import get_stuck, has_one_draft, job
from tests.server import Visitor, wait_until

pytestmark = pytest.mark.faults

SEND_THRICE = """
from webapp.analysis.models import Job
from webapp.jobs import queues
for job in 3 * list(Job.objects.all()):
    queues.send(job)
"""


def test_a_message_delivered_again_during_and_after_its_job_changes_nothing(either_server, request):
    server = either_server.start()

    def messages_left():
        if "HEARKEN_BROKER_URL" in server.variables:
            return request.getfixturevalue("redis").client.llen("hearken.transcript")
        return server.query("SELECT 1 FROM kombu_message WHERE visible", file="broker.sqlite3")

    def deliver_again():
        server.python(SEND_THRICE)
        wait_until(lambda: not messages_left())

    visitor = Visitor(server)
    sample = get_stuck(server, visitor)
    model_process = server.model_process
    # The busy worker takes no more from this queue, so the copies go to this one.
    server.launch("worker")
    deliver_again()
    assert job(server, sample) == ("running", 1, 1, 0)
    model_process.resume()
    assert has_one_draft(server, visitor, sample)
    deliver_again()
    assert has_one_draft(server, visitor, visitor.add_transcript())
    assert job(server, sample) == ("done", 1, 1, 1)


def test_work_goes_on_while_redis_is_down_and_messages_flow_when_it_is_back(
    server, full_stack, redis
):
    server.variables |= full_stack
    visitor = Visitor(server.start())
    sample = get_stuck(server, visitor)
    redis.crash()
    meanwhile = visitor.add_transcript()
    server.model_process.resume()
    assert has_one_draft(server, visitor, sample)
    assert has_one_draft(server, visitor, meanwhile)
    assert "PROBLEM  broker" in server.run("doctor", "--quick").stdout
    # As a dead worker would leave it, for the periodic task to find.
    server.query(
        "UPDATE analysis_job SET status = 'running', lease_until = now() WHERE id ="
        " (SELECT id FROM analysis_job ORDER BY queued_at LIMIT 1) RETURNING 1"
    )
    wait_until(lambda: server.query("SELECT 1 FROM analysis_job WHERE attempt = 2"))

    redis.start()
    assert has_one_draft(server, visitor, visitor.add_transcript())
    assert redis.client.info("commandstats")["cmdstat_lpush"]["calls"]
    wait_until(lambda: not redis.client.llen("hearken.transcript"))


def test_a_job_rides_out_a_crash_of_postgresql_and_one_that_ends_meanwhile_is_done_again(
    server, full_stack, postgres
):
    server.variables |= full_stack
    visitor = Visitor(server.start())

    monitor = requests.Session()
    monitor.trust_env = False

    def crash():
        complaints = server.log.count("The database failed")
        postgres.crash()
        wait_until(lambda: server.log.count("The database failed") > complaints)

    sample = get_stuck(server, visitor)
    try:
        crash()
        assert monitor.get(f"{server.url}/health/").status_code == 503
        assert not visitor.try_file("refused.txt", b"never accepted").ok
    finally:
        postgres.start()
    assert monitor.get(f"{server.url}/health/").json() == {"status": "ok"}
    server.model_process.resume()
    assert has_one_draft(server, visitor, sample)
    assert job(server, sample) == ("done", 1, 1, 1)

    sample = get_stuck(server, visitor)
    try:
        crash()
        server.model_process.resume()
        wait_until(lambda: "the worker met an error" in server.log)
    finally:
        postgres.start()
    assert has_one_draft(server, visitor, sample)
    assert server.query("SELECT count(*) FROM recordings_sample") == [(4,)]

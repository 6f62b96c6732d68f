"""Each waiting job has a message in its queue, and Celery's own tools see the work."""

import json
import subprocess
import sys

import pytest
from django.utils import timezone

from tests.clinic import make_sample, make_session
from tests.faults.steps import has_one_draft, job
from tests.server import Visitor, spawned_by, wait_until
from webapp.analysis.models import Job
from webapp.jobs import broker, lifecycle, progress, queues
from webapp.jobs.models import LONG_MS, job_models
from webapp.operations import checkup
from workers.kinds import ATTEMPTS


@pytest.fixture
def samples(team):
    """Three transcripts, whose messages were never sent."""
    for queue in broker.ALL_QUEUES:
        broker.purge(queue)
    session = make_session(team)
    return [make_sample(session) for _ in range(3)]


def take_messages(queue):
    with broker.celery_app().connection_for_read() as connection:
        channel = connection.default_channel
        messages = iter(lambda: channel.basic_get(broker.celery_name(queue), no_ack=True), None)
        return [(message.headers["task"], *message.decode()[0]) for message in messages]


def messages_for(samples):
    return [("hearken.analyse_sample", str(sample.job.pk)) for sample in samples]


def test_every_kind_of_job_has_its_own_task_and_an_attempt():
    assert set(ATTEMPTS) == set(job_models())
    assert len({kind.TASK for kind in ATTEMPTS}) == len(ATTEMPTS)


def test_lost_messages_are_sent_again_once_and_in_order(samples):
    queues.send(samples[2].job)
    queues.resend_lost()
    queues.resend_lost()
    assert take_messages("transcript") == messages_for(samples)


def test_a_recovered_job_keeps_its_place(samples):
    lifecycle.claim_next("transcript", "dead")
    queues.resend_lost()
    Job.objects.update(lease_until=timezone.now())
    lifecycle.recover_expired()
    queues.resend_lost()
    assert take_messages("transcript") == messages_for(samples)


def test_housekeeping_drops_no_message_that_waits(samples):
    queues.resend_lost()
    broker.forget_delivered()
    assert take_messages("transcript") == messages_for(samples)


def test_a_queue_that_no_worker_takes_is_named_and_its_jobs_do_not_say_starting(team):
    sample = make_sample(make_session(team), source="recording")
    progress.report_worker("one", its_queues=["transcript", "recording"])
    assert progress.of_job(sample.job).headline == "Starting"
    Job.objects.update(length_ms=LONG_MS)
    assert progress.of_job(sample.job).headline == "Waiting for the analysis worker"
    assert "from the queue long-recording" in str(list(checkup.check_workers()))


@pytest.mark.faults
def test_an_operator_adds_a_worker_to_one_queue_and_sees_its_job_with_celerys_tools(server, redis):
    server.variables |= {"HEARKEN_BROKER_URL": redis.url, "HEARKEN_DATA_DIR": str(server.data)}
    celery = [sys.executable, "-m", "celery", "-A", "workers"]

    def ask(*question):
        asked = subprocess.run(
            [*celery, *question, "--timeout=60", "--json", "--destination=extra@here"],
            cwd=server.checkout,
            env=server.variables,
            capture_output=True,
            check=True,
        )
        return json.loads(asked.stdout)["extra@here"]

    visitor = Visitor(server.start("--no-worker"))
    server.launch("worker", "--queue", "long-recording")
    extra = server.spawn([*celery, "worker", "-Q", "hearken.transcript", "-n", "extra@here"])
    assert has_one_draft(server, visitor, visitor.add_transcript())
    (model_process,) = spawned_by(extra)
    model_process.suspend()
    held, waiting = visitor.add_transcript(), visitor.add_transcript()
    wait_until(lambda: job(server, held)[0] == "running")

    ((job_id,),) = server.query("SELECT id FROM analysis_job WHERE status = 'running'")
    (task,) = [task for task in ask("inspect", "active") if task["args"]]
    assert (task["name"], task["args"][0].replace("-", "")) == ("hearken.analyse_sample", job_id)
    assert redis.client.llen("hearken.transcript") == 1

    model_process.resume()
    assert has_one_draft(server, visitor, waiting)
    assert job(server, waiting) == ("done", 1, 1, 1)
    assert server.query("SELECT DISTINCT worker FROM analysis_job") == [("extra@here",)]

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from tests.clinic import make_patient, make_sample, make_session, signed_in
from webapp.analysis.models import Job
from webapp.jobs import lifecycle, progress

TOKEN = {"Authorization": "Bearer made-up-token"}


def test_health_tells_a_stranger_one_word(db):
    assert Client().get("/health/").json() == {"status": "ok"}


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer wrong", "made-up-token", "Bearer é"])
@pytest.mark.parametrize("token", ["", "made-up-token"])
def test_only_the_token_opens_the_metrics(team, settings, token, given):
    settings.HEARKEN_METRICS_TOKEN = token
    answer = signed_in(team.admin).get("/metrics/", headers={"Authorization": given})
    assert answer.status_code == 404


def test_the_metrics_show_the_queue_and_name_nobody(team, settings):
    settings.HEARKEN_METRICS_TOKEN = "made-up-token"
    session = make_session(team, make_patient(team, "Secretname"))
    samples = [make_sample(session) for _ in range(3)]
    lifecycle.fail(lifecycle.claim_next("transcript", "test"), "Secretword")
    Job.objects.filter(sample=samples[2]).update(queued_at=timezone.now() - timedelta(hours=1))
    progress.report_worker("Secrethost")
    signed_in(team.admin).get(samples[0].get_absolute_url())

    text = Client().get("/metrics/", headers=TOKEN).text
    values = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["hearken_jobs", "analysis", "queued"] == 2
    assert values["hearken_jobs", "analysis", "failed"] == 1
    assert values["hearken_longest_wait_seconds", "transcript"] >= 3600
    assert values["hearken_longest_wait_seconds", "recording"] == 0
    assert values[("hearken_workers",)] == values[("hearken_broker_up",)] == 1
    assert values["hearken_request_seconds_count", "200", "sample"] >= 1
    assert "Secret" not in text
    assert str(samples[0].pk) not in text

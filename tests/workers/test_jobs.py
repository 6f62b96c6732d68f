import logging

import pytest
from django.conf import settings
from django.utils import timezone

from tests.clinic import make_sample, make_session, speech
from webapp.analysis import adding, drafts
from webapp.analysis.models import Draft, Job
from webapp.core.logs import DiscreetFormatter
from webapp.jobs import lifecycle


@pytest.fixture
def sample(team):
    return make_sample(make_session(team))


def claim(worker="one"):
    return lifecycle.claim_next("transcript", worker)


def state():
    return Job.objects.values_list("status", "attempt", "tries").get()


def let_lease_run_out():
    Job.objects.update(lease_until=timezone.now())
    lifecycle.recover_expired()


def test_jobs_are_claimed_in_order_and_once_each(sample):
    later = make_sample(sample.session)
    make_sample(sample.session, source="recording")
    assert [claim().job_id, claim("two").job_id, claim()] == [sample.job.pk, later.job.pk, None]


def test_a_live_lease_is_left_alone(sample):
    held = claim()
    Job.objects.update(lease_until=timezone.now())
    assert lifecycle.renew(held, "tagging", 0.5)
    lifecycle.recover_expired()
    lifecycle.recover_held_by("two")
    assert state() == ("running", 1, 1)


def test_a_worker_that_wakes_from_sleep_keeps_the_job_in_hand(sample):
    held = claim()
    Job.objects.update(lease_until=timezone.now())
    lifecycle.recover_expired([held])
    assert lifecycle.renew(held, "tagging", 0.5)


def test_a_restarted_worker_need_not_wait_out_its_own_lease(sample):
    claim()
    lifecycle.recover_held_by("one")
    assert state() == ("queued", 1, 1)


def test_a_stale_attempt_can_write_nothing(sample, tmp_path):
    stale = claim()
    let_lease_run_out()
    current = claim("two")
    playback = tmp_path / "playback.wav"
    playback.write_bytes(b"sound")

    assert not lifecycle.renew(stale, "tagging", 1)
    assert not drafts.store(stale, sample, speech(1), playback)
    lifecycle.fail(stale, "Stale.")
    lifecycle.try_again(stale, "Stale.")
    lifecycle.hand_back(stale)
    assert state() == ("running", 2, 2)
    assert not list((settings.MEDIA_ROOT / "playback" / str(sample.pk)).iterdir())

    assert drafts.store(current, sample, speech(2))
    assert not drafts.store(current, sample, speech(3))
    assert Job.objects.get().draft == Draft.objects.get()
    assert len(Draft.objects.get().analysis.words) == 2


def test_a_job_fails_visibly_after_three_tries_and_a_retry_gives_three_more(sample):
    for _ in range(3):
        assert claim()
        let_lease_run_out()
    assert state() == ("failed", 3, 3)
    assert Job.objects.get().failure == lifecycle.INTERRUPTED
    adding.retry(sample)
    claim()
    assert state() == ("running", 4, 1)


def test_a_retry_does_not_disturb_a_job_that_has_not_failed(sample):
    claim()
    adding.retry(sample)
    assert state() == ("running", 1, 1)


def test_stopping_the_worker_costs_no_try(sample):
    for _ in range(4):
        lifecycle.hand_back(claim())
    assert state() == ("queued", 4, 0)


def test_the_log_says_where_an_error_arose_and_not_what_it_quotes(caplog):
    word = "secret".upper()
    try:
        {}[word]
    except KeyError:
        logging.getLogger("workers").exception("Failed.")
    line = DiscreetFormatter().format(
        logging.makeLogRecord({**vars(caplog.records[0]), "exc_text": None})
    )
    assert "KeyError" in line
    assert "test_jobs.py" in line
    assert word not in line

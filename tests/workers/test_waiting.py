"""What the waiting page says, and cancelling."""

import pytest
from django.urls import reverse
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.types import Stage
from tests.clinic import make_draft, make_sample, make_session, signed_in, speech
from webapp.analysis import adding, drafts
from webapp.analysis.models import Job
from webapp.jobs import lifecycle, progress
from webapp.recordings.models import Sample
from workers.pace import Pace


@pytest.fixture
def sample(team):
    return make_sample(make_session(team))


def post(team, name, sample):
    return signed_in(team.clinician).post(reverse(name, args=[sample.pk]), follow=True).text


@settings(derandomize=True, max_examples=30)
@given(st.floats(1, 1e4), st.floats(0, 0.5), st.floats(0.6, 1), st.floats(0, 1e3))
def test_steady_work_is_foretold_exactly_whatever_came_before_and_however_long_it_rested(
    seconds, first_share, share, rest
):
    now = 0
    pace = Pace(lambda: now)
    pace.seconds_left(Stage.LOADING, 0)
    now += 500
    assert pace.seconds_left(Stage.TRANSCRIBING, first_share) is None
    with pace.stopped():
        now += rest
    now += seconds * (share - first_share)
    left = pace.seconds_left(Stage.TRANSCRIBING, share)
    assert left == pytest.approx(seconds * (1 - share), abs=1e-6)


@pytest.mark.parametrize(
    ("seconds", "said"),
    [
        (None, ""),
        (3, "A few seconds left."),
        (37, "About 40 seconds left."),
        (57, "About a minute left."),
        (700, "About 12 minutes left."),
    ],
)
def test_the_time_left_is_said_no_finer_than_it_is_known(team, sample, seconds, said):
    lifecycle.renew(lifecycle.claim_next("transcript", "test"), Stage.TRANSCRIBING, 0.25, seconds)
    status = signed_in(team.clinician).get(reverse("sample_status", args=[sample.pk])).json()
    assert (status["percent"], status["time_left"]) == (25, said)


def test_a_job_whose_worker_has_gone_shows_no_progress(sample):
    lifecycle.renew(lifecycle.claim_next("transcript", "test"), Stage.TRANSCRIBING, 0.25, 30)
    Job.objects.update(lease_until=timezone.now())
    standing = progress.of_job(Job.objects.get())
    assert (standing.headline, standing.percent, standing.time_left) == ("Interrupted", None, "")


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_job_can_be_cancelled_and_started_again(team, sample, has_begun):
    claim = has_begun and lifecycle.claim_next("transcript", "test")
    assert "The analysis was cancelled" in post(team, "cancel_sample", sample)
    assert lifecycle.claim_next("transcript", "test") is None

    assert "Cancel the analysis" in post(team, "retry_sample", sample)
    again = lifecycle.claim_next("transcript", "test")
    if claim:
        assert not lifecycle.renew(claim, Stage.TAGGING, 0)
        assert not drafts.store(claim, sample, speech(1))
    assert drafts.store(again, sample, speech(2))


def test_cancelling_never_costs_a_sample_its_draft(team):
    sample = make_draft(make_session(team), speech(2))
    assert "Unreviewed draft" in post(team, "cancel_sample", sample)
    post(team, "analyse_again", sample)
    assert "Unreviewed draft" in post(team, "cancel_sample", sample)
    assert Job.objects.values_list("status", "draft").get() == ("done", sample.job.draft_id)


def test_a_sample_whose_original_was_removed_is_not_started_again(team, sample):
    adding.cancel_analysis(sample)
    Sample.objects.update(original="")
    assert "has since removed the original" in post(team, "retry_sample", sample)
    assert Job.objects.get().status == "cancelled"

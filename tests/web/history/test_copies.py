"""A family sends a file again while the clinic has the first copy deleted or excluded."""

import pytest
from django.urls import reverse

from tests.referrals import make_referral, send, sound_file
from tests.web.pages import text_of
from webapp.recordings.models import Sample
from webapp.records import corrections, deletion


@pytest.fixture
def send_it(team):
    link, content = make_referral(team), sound_file()

    def sent():
        assert "url" in send(link, content).json()
        return Sample.objects.get()

    return sent


@pytest.mark.parametrize("kind", ["sample", "session"])
def test_the_copy_that_is_brought_back_is_excluded(team, as_clinician, send_it, kind):
    first = send_it()
    thing = first if kind == "sample" else first.session
    deletion.delete(thing, by=team.clinician)
    second = send_it()
    answer = as_clinician.post(reverse("restore", args=[kind, thing.pk]), follow=True)
    assert "is excluded. The same file was added again" in text_of(answer)
    assert Sample.objects.get() == second

    include = reverse("voided_sample", args=[first.pk])
    assert "Another copy" in text_of(as_clinician.post(include, {"reason": "It was signed"}))
    corrections.void(second, reason="A copy", by=team.clinician)
    as_clinician.post(include, {"reason": "It was signed"})
    assert Sample.objects.get() == first


def test_with_no_other_copy_it_counts_again(team, send_it):
    first = send_it()
    deletion.delete(first, by=team.clinician)
    assert deletion.restore(first, by=team.clinician) == []
    assert Sample.objects.get() == first

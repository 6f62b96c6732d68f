from uuid import uuid4

import pytest
from django.urls import reverse

from tests.clinic import make_session, make_tap_count, make_team
from tests.web.pages import text_of
from webapp.history.models import TapCount


@pytest.fixture
def save(session, as_clinician):
    count = {
        "count_id": uuid4(),
        "task": "reading",
        "syllables": 300,
        "stuttered_syllables": 9,
        "duration_ms": 125_000,
        "count_word_repetitions": "false",
    }
    address = reverse("tap_counter", args=[session.pk])
    return lambda **fields: as_clinician.post(address, count | fields)


def test_a_saved_count_gives_its_interval_and_says_what_it_lacks(save, as_clinician):
    page = text_of(as_clinician.get(save().json()["url"]))
    assert "3.0 %SS, 9 of 300 syllables 95% interval 1.6 to 5.6. Counted in 2:05" in page
    assert "word repetitions do not count" in page
    assert "rate and durations are not measured" in page
    assert not as_clinician.get("/sessions/?status=empty").context["page"]


def test_a_count_sent_again_is_saved_once_with_its_latest_taps(save):
    save()
    save(syllables=310)
    assert TapCount.objects.get().syllables == 310


@pytest.mark.parametrize(
    "fields",
    [{"syllables": 0}, {"stuttered_syllables": 301}, {"stuttered_syllables": -1}, {"count_id": ""}],
)
def test_an_impossible_count_is_refused(save, fields):
    assert save(**fields).json()["problem"]
    assert not TapCount.objects.exists()


def test_a_count_cannot_replace_someone_elses(save):
    theirs = make_tap_count(make_session(make_team("south.example")), 100, 1)
    assert save(count_id=theirs.pk).status_code == 409
    assert TapCount.objects.get().syllables == 100

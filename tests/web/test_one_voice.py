"""A conversation in which only one voice was found may hold someone else's words."""

import pytest
from django.urls import reverse

from ml.types import InputError
from tests.clinic import confirm_voice, sign, speech, token_of, with_token
from tests.referrals import make_referral, send, send_and_analyse
from tests.reports import pages_of
from tests.web.pages import text_of
from webapp.recordings.models import Sample

SAID = "Only one voice was found"


@pytest.fixture
def sample(team):
    return send_and_analyse(make_referral(team), speech(300, blocks=18))


def test_it_has_no_range_until_someone_confirms_it_and_says_so_everywhere(
    team, sample, as_clinician
):
    def get(name, record=sample, **query):
        return as_clinician.get(reverse(name, args=[record.pk]), query)

    def shown():
        return [
            text_of(get("sample")),
            get("review").context["desk"]["news"]["totals"],
            text_of(get("sign_off")),
            text_of(get("session", sample.session)),
            " ".join(pages_of(get("sample_exports", pdf="").content)),
        ]

    def queue():
        return text_of(as_clinician.get(reverse("triage")))

    def severity():
        return program.get(f"/api/v1/samples/{sample.pk}").json()["result"]["severity"]

    program = with_token(token_of(team.clinician))
    for text in shown():
        assert SAID in text
        assert "the usual threshold of" not in text
    assert "One voice found" in queue()
    assert severity()["range"] is None
    assert SAID in severity()["withheld"][0]["message"]

    confirm_voice(sample, by=team.clinician)
    for text in shown():
        assert SAID not in text
        assert "Above the usual threshold" in text
    assert "One voice found" not in queue()
    assert severity()["range"] == "above"


def test_it_cannot_be_signed_until_someone_confirms_it(team, sample):
    with pytest.raises(InputError, match="Confirm"):
        sign(sample, by=team.clinician)
    confirm_voice(sample, by=team.clinician)
    assert sign(sample, by=team.clinician).version == 1


@pytest.mark.parametrize(("activity", "people"), [("play", 2), ("picture", 2), ("video", None)])
def test_the_portals_tasks_say_how_many_people_speak(team, activity, people):
    send(make_referral(team), activity=activity)
    assert Sample.objects.get().people == people

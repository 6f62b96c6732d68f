"""Until a clinician signs, a recording's interval allows for the detector's errors."""

from datetime import date

from django.urls import reverse

from tests.clinic import (
    make_draft,
    make_patient,
    make_session,
    reject_event,
    sign,
    speech,
    token_of,
    with_token,
)
from tests.reports import pages_of
from tests.web.pages import text_of

HEARD = {"encoder": "test", "trained set": "full 0123456789ab"}
LOW_COUNT = "A low count does not rule out stuttering"


def drafted(session, syllables, blocks):
    return make_draft(session, speech(syllables, blocks=blocks, models=HEARD))


def shown(client, sample):
    def get(name, record=sample, **query):
        return client.get(reverse(name, args=[record.pk]), query)

    return [
        text_of(get("sample")),
        text_of(get("session", sample.session)),
        " ".join(pages_of(get("sample_exports", pdf="").content)),
    ]


def desk(client, sample):
    return client.get(reverse("review", args=[sample.pk])).context["desk"]["news"]["totals"]


def test_a_draft_is_near_the_threshold_until_a_signature_puts_it_below(team, as_clinician):
    sample, program = drafted(make_session(team), 600, 9), with_token(token_of(team.clinician))

    def result():
        return program.get(f"/api/v1/samples/{sample.pk}").json()["result"]

    draft = result()
    wilson, wide = (draft["measures"][f"percent_ss{key}_interval"] for key in ("", "_draft"))
    assert wide[0] < wilson[0] < wilson[1] < 3 < wide[1]
    assert draft["severity"]["range"] == "near"
    for text in [*shown(as_clinician, sample), desk(as_clinician, sample)]:
        assert "raft interval {:.1f} to {:.1f}".format(*wide) in text
        assert "Near the usual threshold" in text
    assert "95% interval 0.8 to 2.8" in text_of(
        as_clinician.get(reverse("sign_off", args=[sample.pk]))
    )

    sign(sample, by=team.clinician)
    assert result()["measures"] == draft["measures"] | {"percent_ss_draft_interval": None}
    for text in [*shown(as_clinician, sample), desk(as_clinician, sample)]:
        assert "95% interval 0.8 to 2.8" in text
        assert "Below the usual threshold" in text
        assert "raft interval" not in text
    reject_event(sample, by=team.clinician)
    assert "95% interval 0.7 to 2.6" in desk(as_clinician, sample)


def test_a_short_severe_sample_has_a_range_and_is_not_called_a_low_count(team, as_clinician):
    for text in shown(as_clinician, drafted(make_session(team), 100, 24)):
        assert "Above the usual threshold" in text
        assert LOW_COUNT not in text


def test_from_the_age_of_six_the_threshold_has_no_gauge(team, as_clinician):
    for years, has_gauge in [(4, True), (7, False)]:
        patient = make_patient(team, f"Test {years}", birth_date=date(2026 - years, 1, 1))
        sample = drafted(make_session(team, patient, date=date(2026, 6, 1)), 300, 9)
        page = as_clinician.get(sample.get_absolute_url())
        assert (b'class="scale"' in page.content) is has_gauge
        assert "Near the usual threshold" in text_of(page)
        assert LOW_COUNT in text_of(page)

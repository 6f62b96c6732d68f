import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.clinic import (
    agree_to_teaching,
    make_draft,
    make_member,
    make_patient,
    make_session,
    send_to_supervisor,
    sign,
    signed_in,
    speech,
)
from tests.review import mark
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.calibration import sample_set
from webapp.calibration.models import CalibrationSample
from webapp.patients import consent
from webapp.patients.models import Use
from webapp.records import corrections
from webapp.review.models import CountersignRequest, Review

OVERVIEW = "/calibration/"


@pytest.fixture
def member(team):
    """They have no patients, in a clinic that limits each clinician to their own."""
    team.clinic.own_caseloads_only = True
    team.clinic.save()
    return make_member(team, "member")


def signed_sample(team, name="Secretname"):
    """Blocks on the last 4 of 20 words."""
    session = make_session(team, make_patient(team, name, clinician=team.clinician))
    sample = make_draft(session, speech(20, blocks=4), seconds=1, original_name="secretfile.wav")
    return sign(sample).sample


def added(team, name="Secretname"):
    sample = signed_sample(team, name)
    agree_to_teaching(sample.session.patient)
    return sample_set.add(sample, by=team.admin)


def begin(client, entry):
    action = reverse("rate_for_calibration", args=[entry.pk])
    return open_form(client, OVERVIEW, action).send(follow=True)


def rate(client, entry, *words):
    begin(client, entry)
    edits = json.dumps([mark("block", f"w{word}") for word in words])
    client.post(reverse("second_rating_edits", args=[entry.sample_id]), {"edits": edits})
    return client.post(reverse("finish_second_rating", args=[entry.sample_id]), follow=True)


def sound_of(rating):
    return reverse("rated_recording", args=[rating.sample_id, rating.pk, "audio"])


def test_a_sample_joins_the_set_only_with_its_patients_consent(team, supervisor):
    sample, client = signed_sample(team), signed_in(supervisor)
    add = reverse("add_to_calibration", args=[sample.pk])
    assert "has not agreed to practice" in text_of(client.post(add, follow=True))
    assert not CalibrationSample.objects.exists()
    details = open_form(client, reverse("edit_patient", args=[sample.session.patient_id]))
    details.send(consents_to_teaching="on")
    form = open_form(client, sample.get_absolute_url(), add)
    assert "This is sample 1 of" in text_of(form.send(follow=True))


def test_a_member_rates_beyond_their_caseload_and_is_not_told_whose_it_is(team, member):
    entry, client = added(team), signed_in(member)
    pages = [client.get(OVERVIEW), begin(client, entry), rate(client, entry, 3, 17, 18, 19)]
    assert "0.69 kappa" in text_of(pages[-1])
    assert not any("secret" in page.text.lower() for page in pages)
    assert client.get(sound_of(member.second_ratings.get())).status_code == 200
    assert client.get(entry.sample.get_absolute_url()).status_code == 404
    assert client.get(reverse("sample_audio", args=[entry.sample_id])).status_code == 404


def test_agreement_over_time_pools_the_blind_ratings(team, member):
    first, second, client = added(team), added(team, "Test Other"), signed_in(member)
    rate(client, first, 19)
    member.second_ratings.update(finished_at=timezone.now() - timedelta(days=30))
    rate(client, second, 16, 17, 18, 19)
    page = client.get(OVERVIEW)
    # 5 of 8 found and none added, in 40 syllables.
    assert "over 2 blind ratings 0.73" in text_of(page)
    assert "on average −7.5" in text_of(page)
    assert 'aria-label="Kappa over time"' in page.text


def test_whoever_made_a_result_may_rate_it_but_not_as_blind(team):
    entry, client = added(team), signed_in(team.clinician)
    begin(client, entry)
    assert "Signed by" in text_of(client.get(entry.sample.get_absolute_url()))
    assert "Second ratings" not in text_of(client.get(reverse("inbox")))
    rate(client, entry, 16, 17, 18, 19)
    page = text_of(client.get(OVERVIEW))
    assert "Not blind: had opened the result" in page
    assert "blind rating" not in page


def test_a_lead_sees_the_team_a_supervisor_the_students_and_others_themselves(
    team, member, student, supervisor
):
    entry = added(team)
    for rater in (member, student):
        rate(signed_in(rater), entry, 19)
    may_see = {team.admin: {member, student}, supervisor: {student}, team.clinician: set()}
    for viewer, raters in may_see.items():
        client = signed_in(viewer)
        for rating in Review.objects.exclude(rater=None):
            addresses = [
                reverse("member_calibration", args=[rating.rater_id]),
                reverse("agreement", args=[entry.sample_id, rating.pk]),
                sound_of(rating),
            ]
            statuses = {client.get(address).status_code for address in addresses}
            assert statuses == {200 if rating.rater in raters else 404}
            assert (rating.rater.name in client.get(OVERVIEW).text) == (rating.rater in raters)


def test_a_withdrawal_ends_the_listening_and_leaves_the_figures(team, member, student):
    entry, client = added(team), signed_in(member)
    rate(client, entry, 19)
    begin(signed_in(student), entry)
    patient = entry.sample.session.patient
    consent.withdraw(patient, [Use.TEACHING], by=team.clinician)
    assert not student.second_ratings.exists()
    rating = member.second_ratings.get()
    for address in (sound_of(rating), reverse("agreement", args=[entry.sample_id, rating.pk])):
        assert client.get(address).status_code == 404
    assert "0.35 −15.0 No longer shared" in text_of(client.get(OVERVIEW))
    agree_to_teaching(patient)
    assert not sample_set.in_set(team.clinic.pk)


def test_a_sample_moved_to_a_patient_with_no_consent_leaves_the_set(team, member):
    entry, client = added(team), signed_in(member)
    begin(client, entry)
    corrections.move(entry.sample, make_session(team), reason="Misfiled", by=team.admin)
    assert "The set is empty" in text_of(client.get(OVERVIEW))
    assert client.get(sound_of(member.second_ratings.get())).status_code == 404


def test_a_merge_keeps_the_set_and_a_students_request(team, student, supervisor):
    entry, kept = added(team), make_patient(team, "Test Kept")
    agree_to_teaching(kept)
    send_to_supervisor(entry.sample, by=student, supervisor=supervisor)
    corrections.merge(kept, entry.sample.session.patient, by=team.admin)
    assert list(sample_set.in_set(team.clinic.pk)) == [entry]
    assert CountersignRequest.objects.get().patient == kept


def test_export_and_erasure_reach_calibration_and_countersigning(team, member, student, supervisor):
    entry, client = added(team), signed_in(team.admin)
    rate(signed_in(member), entry, 19)
    send_to_supervisor(entry.sample, by=student, supervisor=supervisor)
    patient = entry.sample.session.patient_id
    export = client.get(reverse("export_person", args=[patient])).getvalue()
    names = {name.rpartition("/")[2] for name in zipfile.ZipFile(io.BytesIO(export)).namelist()}
    assert names >= {"calibration.calibrationsample.json", "review.countersignrequest.json"}
    open_form(client, reverse("erase_person", args=[patient])).send(name="Secretname")
    assert not any(
        each.objects.exists() for each in (CalibrationSample, CountersignRequest, Review)
    )


def test_the_page_takes_as_many_queries_however_much_was_rated(team, member):
    def queries():
        rate(signed_in(member), added(team), 19)
        client = signed_in(team.admin)
        client.get(OVERVIEW)
        with CaptureQueriesContext(connection) as made:
            client.get(OVERVIEW)
        return len(made)

    assert queries() == queries()

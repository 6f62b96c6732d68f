import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.referrals import AGREED, answers, send
from tests.web.pages import text_of
from webapp.patients.models import ConsentWording, Patient
from webapp.portal.models import RateLimit, Upload
from webapp.triage import casework, inviting, periodic, wordings
from webapp.triage.models import (
    GIB,
    PUBLIC_FILE_BYTES,
    Decision,
    FamilyLink,
    Referral,
    ReferralSettings,
)
from webapp.triage.questions import STEPS
from webapp.triage.views.public import FROM_ONE_ADDRESS, TO_ONE_CLINIC


@pytest.fixture
def page(team):
    return ReferralSettings.objects.create(
        clinic=team.clinic, is_public=True, public_gib=1
    ).get_absolute_url()


def refer(page, steps=STEPS):
    client = Client()
    token = client.post(page, AGREED).url.split("/")[-2]
    link = FamilyLink.objects.latest("created_at")
    link.token = token
    for step in steps:
        client.post(link.url("family_question", step), answers())
    return link


def test_the_page_is_off_until_an_admin_opens_it(client, team, as_admin):
    page = ReferralSettings.of(team.clinic).get_absolute_url()
    assert client.get(page).status_code == client.post(page, AGREED).status_code == 404
    # As a browser sends them back, unchanged.
    words = {"care": wordings.CARE.replace("\n", "\r\n"), "training": wordings.TRAINING}
    chosen = {"is_public": "on", "public_gib": 5, "contact": "Ring 0100 000", **words}
    assert page in as_admin.post(reverse("triage_settings"), chosen, follow=True).text
    assert "Ring 0100 000" in text_of(client.get(page))
    assert ConsentWording.objects.count() == 1
    assert not Patient.objects.exists()


def test_a_stranger_refers_and_no_email_goes_out(page, as_clinician, settings, mailoutbox):
    settings.HEARKEN_SENDS_EMAIL = True
    assert "url" in send(refer(page)).json()
    assert "Test Child" in text_of(as_clinician.get(reverse("triage")))
    assert not mailoutbox


def test_one_household_is_limited_and_others_are_not(client, page):
    def start(address):
        return client.post(page, AGREED, REMOTE_ADDR=address).status_code

    most = FROM_ONE_ADDRESS.most
    assert [start(f"2001:db8::{n}") for n in range(most + 1)] == [302] * most + [429]
    assert Referral.objects.count() == most
    assert start("2001:db8:1::1") == 302
    RateLimit.objects.update(ends_at=timezone.now())
    assert start("2001:db8::1") == 302


def test_a_clinic_takes_only_so_many_in_a_day(client, team, page):
    for _ in range(TO_ONE_CLINIC.most - 1):
        assert TO_ONE_CLINIC.allows(team.clinic.pk)
    assert [client.post(page, AGREED).status_code for _ in range(2)] == [302, 429]


def test_strangers_share_a_stored_total_that_accepting_frees(client, team, page):
    first, second = refer(page), refer(page)
    url = first.url("family_upload", "video")
    assert "500 MiB" in client.post(f"{url}?key=k&size={PUBLIC_FILE_BYTES + 1}").json()["problem"]
    for key in "abc":
        client.post(f"{url}?key={key}&size={PUBLIC_FILE_BYTES}")
    assert "url" in send(second).json(), "announcing files takes no room"

    Upload.objects.create(link=first, key="z", size=GIB, received=GIB, is_accepted=True)
    assert "no room" in send(second).json()["problem"]
    invited = inviting.ask_for_sample(refer(page).referral, "", by=team.clinician)
    assert "url" in send(invited).json()
    casework.decide(first.referral, Decision.ROUTINE, by=team.clinician)
    assert "url" in send(second).json()


def test_what_a_stranger_began_and_left_is_erased_once_the_link_runs_out(team, page):
    left, finished = refer(page, ["speaker"]), refer(page)
    invited = inviting.invite(team.clinic, by=team.coordinator)
    periodic.hourly()
    assert Patient.everything.filter(pk=left.patient_id).exists()
    FamilyLink.objects.update(expires_at=timezone.now())
    periodic.hourly()
    assert set(Patient.everything.all()) == {finished.patient, invited.patient}

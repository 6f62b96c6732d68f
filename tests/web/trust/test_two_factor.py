import pytest
from django.test import Client
from django.urls import reverse
from django_otp.oath import totp
from django_otp.plugins.otp_static.models import StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from tests.clinic import PASSWORD, signed_in
from tests.web.pages import text_of
from webapp.accounts import links, two_factor
from webapp.accounts.models import Clinic

SET_UP, CODE = "/two-factor/set-up/", "/sign-in/code/"


def code_of(member, *, steps_ahead=0, confirmed=True):
    device = TOTPDevice.objects.get(user=member, confirmed=confirmed)
    return f"{totp(device.bin_key, drift=steps_ahead):06}"


def switch_on(client, member):
    client.get(SET_UP)
    page = client.post(SET_UP, {"code": code_of(member, confirmed=False), "password": PASSWORD})
    return page.context["codes"]


def past_the_password(member, **extra):
    client = Client()
    answer = client.post("/sign-in/", {"username": member.email, "password": PASSWORD, **extra})
    assert answer["Location"] == CODE
    return client


def is_in(client):
    return client.get("/patients/").status_code == 200


@pytest.fixture
def codes(team, as_clinician):
    return switch_on(as_clinician, team.clinician)


def test_a_password_alone_opens_nothing_and_a_code_leads_where_they_were_going(team, codes):
    client = past_the_password(team.clinician, next="/inbox/")
    assert not is_in(client)
    code = code_of(team.clinician, steps_ahead=1)
    assert client.post(CODE, {"code": f" {code[:3]} {code[3:]}"})["Location"] == "/inbox/"
    assert is_in(client)


def test_a_code_works_once(team, codes):
    code = code_of(team.clinician, steps_ahead=1)
    past_the_password(team.clinician).post(CODE, {"code": code})
    assert "has been used" in text_of(past_the_password(team.clinician).post(CODE, {"code": code}))


def test_a_recovery_code_works_once_however_it_is_typed_and_is_not_stored(team, codes):
    client = past_the_password(team.clinician)
    page = client.post(CODE, {"code": codes[0].upper().replace("-", " ")}, follow=True)
    assert "9 recovery codes left" in text_of(page)
    again = past_the_password(team.clinician)
    again.post(CODE, {"code": codes[0]})
    assert not is_in(again)
    assert not StaticToken.objects.filter(token__contains=codes[1].replace("-", "")).exists()


def test_wrong_codes_slow_the_next_try_even_after_a_fresh_password(team, codes, clock):
    for _ in range(8):
        clock.advance(hours=1)
        past_the_password(team.clinician).post(CODE, {"code": "no code"})
    client, right = past_the_password(team.clinician), code_of(team.clinician, steps_ahead=1)
    assert "Wait a little" in text_of(client.post(CODE, {"code": right}))
    clock.advance(minutes=5)
    client.post(CODE, {"code": right})
    assert is_in(client)


def test_the_second_step_does_not_wait_for_ever(team, codes, clock):
    client = past_the_password(team.clinician)
    clock.advance(minutes=11)
    assert client.post(CODE, {"code": codes[0]})["Location"] == "/sign-in/"


def test_a_reset_password_does_not_skip_the_second_step_and_ends_one_under_way(team, codes, client):
    half_way = past_the_password(team.clinician)
    client.post(links.for_password_reset(team.clinician), {"password": PASSWORD})
    assert not is_in(client)
    assert half_way.post(CODE, {"code": codes[0]})["Location"] == "/sign-in/"
    assert not is_in(past_the_password(team.clinician))


def test_setting_it_up_needs_the_password_and_a_right_code(team, as_clinician):
    first = as_clinician.get(SET_UP).context["key"]
    right = code_of(team.clinician, confirmed=False)
    as_clinician.post(SET_UP, {"code": right, "password": "wrong"})
    page = as_clinician.post(SET_UP, {"code": "no code", "password": PASSWORD})
    assert not two_factor.is_on(team.clinician)
    assert page.context["key"] == first


def test_setting_it_up_ends_the_members_other_sign_ins(team, as_clinician):
    elsewhere = signed_in(team.clinician)
    switch_on(as_clinician, team.clinician)
    assert is_in(as_clinician)
    assert not is_in(elsewhere)


def test_a_new_phone_replaces_the_old_one_and_its_recovery_codes(team, as_clinician, codes):
    old = TOTPDevice.objects.get()
    switch_on(as_clinician, team.clinician)
    assert TOTPDevice.objects.get().key != old.key
    client = past_the_password(team.clinician)
    client.post(CODE, {"code": codes[0]})
    assert not is_in(client)


def test_an_admin_requires_it_once_they_have_it_themselves(team, as_admin, as_clinician):
    rules = {"requires_two_factor": "on", "idle_minutes": 30}
    assert "Set up your own first" in text_of(as_admin.post(reverse("sign_in_rules"), rules))
    switch_on(as_admin, team.admin)
    as_admin.post(reverse("sign_in_rules"), rules)
    assert as_clinician.get("/patients/")["Location"] == SET_UP
    switch_on(as_clinician, team.clinician)
    assert is_in(as_clinician)


@pytest.mark.parametrize("is_required", [False, True])
def test_a_member_switches_it_off_unless_it_is_required(team, as_clinician, codes, is_required):
    Clinic.objects.update(requires_two_factor=is_required)
    as_clinician.post(reverse("switch_off_two_factor"), {"password": "wrong"})
    assert two_factor.is_on(team.clinician)
    as_clinician.post(reverse("switch_off_two_factor"), {"password": PASSWORD})
    assert two_factor.is_on(team.clinician) == is_required


def test_an_admin_lets_in_a_member_who_lost_their_phone(
    team, as_admin, as_clinician, codes, client
):
    as_admin.post(reverse("reset_two_factor", args=[team.clinician.pk]))
    assert not is_in(as_clinician)
    client.post("/sign-in/", {"username": team.clinician.email, "password": PASSWORD})
    assert is_in(client)

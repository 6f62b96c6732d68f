from django.conf import settings
from django.test import Client

from tests.clinic import PASSWORD, signed_in
from tests.web.pages import text_of
from webapp.accounts import links

NEW_PASSWORD = "orchard window compass"


def sign_in(email, password=PASSWORD, **extra):
    return Client().post("/sign-in/", {"username": email, "password": password, **extra})


def lock_out(user):
    for number in range(settings.AXES_FAILURE_LIMIT):
        sign_in(user.email.upper() if number % 2 else user.email, "wrong")


def test_a_member_signs_in_with_their_email_in_any_case(team):
    assert sign_in(" Clinician@North.Example ").status_code == 302


def test_a_wrong_password_and_an_unknown_address_read_the_same(team):
    for email in (team.admin.email, "nobody@north.example"):
        assert "do not match an account" in text_of(sign_in(email, "wrong"))


def test_signing_in_never_leads_to_another_site(team):
    assert sign_in(team.admin.email, next="https://elsewhere.example/")["Location"] == "/"


def test_too_many_tries_pause_that_account_and_no_other(team):
    lock_out(team.admin)
    refusal = sign_in(team.admin.email)
    assert refusal.status_code == 429
    assert "paused for 15 minutes" in refusal.text
    assert sign_in(team.clinician.email).status_code == 302


def test_a_reset_link_lets_a_locked_out_admin_back_in_and_ends_old_sign_ins(team, client):
    elsewhere = signed_in(team.admin)
    lock_out(team.admin)
    link = links.for_password_reset(team.admin)
    client.post(link, {"password": NEW_PASSWORD})
    assert sign_in(team.admin.email, NEW_PASSWORD).status_code == 302
    assert client.get(link).status_code == 404
    assert elsewhere.get("/patients/").status_code == 302


def test_a_member_changes_their_password(team, as_clinician):
    fields = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert as_clinician.post("/password/", {**fields, "old_password": "wrong"}).status_code == 200
    as_clinician.post("/password/", {**fields, "old_password": PASSWORD})
    assert sign_in(team.clinician.email).status_code == 200
    assert sign_in(team.clinician.email, NEW_PASSWORD).status_code == 302

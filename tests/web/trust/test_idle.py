from django.conf import settings
from django.urls import reverse

from tests.clinic import PASSWORD, signed_in
from webapp.accounts.sign_ins import COOKIE

PAGE = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
JSON = {"Accept": "application/json"}


def is_locked(client):
    return client.get("/patients/").get("Location", "").startswith("/unlock/")


def test_opening_pages_or_being_there_keeps_a_sign_in_open(as_clinician, clock):
    clock.advance(minutes=20)
    as_clinician.get("/patients/", headers=PAGE)
    clock.advance(minutes=20)
    as_clinician.post("/activity/")
    clock.advance(minutes=29)
    assert not is_locked(as_clinician)


def test_polling_does_not_keep_it_open(as_clinician, clock):
    for _ in range(3):
        clock.advance(minutes=10)
        as_clinician.get("/patients/", headers={"Accept": "*/*"})
        as_clinician.get("/activity/")
    assert is_locked(as_clinician)


def test_only_the_password_unlocks_it_and_leads_back_to_the_page(as_clinician, clock):
    clock.advance(minutes=31)
    assert as_clinician.post("/activity/").json()["seconds_left"] == 0
    prompt = as_clinician.get("/inbox/", headers=PAGE)["Location"]
    as_clinician.get(prompt, headers=PAGE)
    as_clinician.get("/sign-in/", headers=PAGE)
    as_clinician.post(prompt, {"password": "wrong"}, headers=PAGE)
    assert is_locked(as_clinician)
    assert as_clinician.post(prompt, {"password": PASSWORD})["Location"] == "/inbox/"
    assert not is_locked(as_clinician)


def test_a_missing_made_up_or_borrowed_cookie_does_not_unlock_it(team, as_clinician, clock):
    clock.advance(minutes=31)
    fresh = signed_in(team.clinician)
    fresh.post("/activity/")
    for value in ("", "99999999999", fresh.cookies[COOKIE].value):
        as_clinician.cookies[COOKIE] = value
        assert is_locked(as_clinician)


def test_wrong_passwords_at_the_lock_count_towards_the_lock_out(as_clinician, clock):
    clock.advance(minutes=31)
    for _ in range(settings.AXES_FAILURE_LIMIT):
        as_clinician.post("/unlock/", {"password": "wrong"}, headers=JSON)
    assert as_clinician.post("/unlock/", {"password": PASSWORD}, headers=JSON).status_code == 429
    assert is_locked(as_clinician)


def test_an_admin_shortens_the_time(as_admin, as_clinician, clock):
    as_admin.post(reverse("sign_in_rules"), {"idle_minutes": 5})
    clock.advance(minutes=6)
    assert is_locked(as_clinician)

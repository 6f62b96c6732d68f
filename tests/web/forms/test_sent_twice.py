import re
from copy import deepcopy

import pytest
from django.core import mail
from django.test import Client
from django.urls import reverse

from tests.clinic import PASSWORD, signed_in
from tests.web.open_form import open_form
from tests.web.pages import text_of
from webapp.accounts import links, two_factor
from webapp.accounts.models import User
from webapp.core.models import SentForm
from webapp.patients import views
from webapp.patients.models import Patient


def joining(team):
    path = links.for_invitation("new@north.example", "clinician", by=team.admin)
    return open_form(Client(enforce_csrf_checks=True), path)


def join(form, **options):
    return form.send(name="Test Newcomer", password=PASSWORD, **options)


def test_going_back_and_typing_another_name_adds_another_patient(as_clinician):
    form = open_form(as_clinician, reverse("add_patient"))
    for name in ("Test One", "Test Two", "Test One"):
        form.send(name=name)
    assert Patient.objects.count() == 2


def test_a_form_opened_afresh_may_say_the_same(as_clinician):
    for _ in range(2):
        open_form(as_clinician, reverse("add_patient")).send(name="Test Namesake")
    assert Patient.objects.count() == 2


def test_a_form_turned_away_by_the_lock_acts_once_it_is_unlocked(as_clinician, clock):
    form = open_form(as_clinician, reverse("add_patient"))
    clock.advance(minutes=31)
    assert form.send(name="Test Child")["Location"] == reverse("unlock")
    as_clinician.post(reverse("unlock"), {"password": PASSWORD})
    form.send(name="Test Child")
    assert Patient.objects.count() == 1


@pytest.mark.parametrize("first_answer", ["dropped", "read"])
def test_joining_twice_ends_signed_in(team, first_answer):
    form = joining(team)
    before = deepcopy(form.client.cookies)
    join(form)
    if first_answer == "dropped":
        form.client.cookies = before
    assert "Test Newcomer" in text_of(join(form, follow=True))
    assert User.objects.filter(name="Test Newcomer").count() == 1


def test_a_repeat_signs_no_other_browser_in(team):
    form = joining(team)
    join(form)
    form.client = Client()
    assert not join(form, follow=True).wsgi_request.user.is_authenticated


def test_a_double_click_on_a_new_password_stays_signed_in_and_says_so(as_clinician):
    form = open_form(as_clinician, reverse("change_password"))
    typed = dict.fromkeys(["new_password1", "new_password2"], "a new pass phrase")
    before = deepcopy(as_clinician.cookies)
    form.send(old_password=PASSWORD, **typed)
    as_clinician.cookies = before
    page = form.send(old_password=PASSWORD, follow=True, **typed)
    assert "Your password is changed." in text_of(page)


def test_a_reloaded_link_is_the_one_that_was_emailed_and_is_not_stored(as_admin, settings):
    settings.HEARKEN_SENDS_EMAIL = True
    form = open_form(as_admin, reverse("invite_family"))
    pages = [form.send(name="Test Child", email="parent@home.example") for _ in range(2)]
    (letter,) = mail.outbox
    path = re.search(r"/r/[\w-]+/", letter.body)[0]
    assert path in pages[1].text
    assert Client().get(path, follow=True).status_code == 200
    stored = str(list(SentForm.objects.values()))
    assert not any(secret in stored for secret in (path, "Test Child", form.values["form_key"]))


@pytest.fixture
def renewing(team, as_admin):
    device = two_factor.unconfirmed_device(team.admin)
    device.confirmed = True
    device.save()
    form = open_form(as_admin, reverse("renew_recovery_codes"))
    code = form.send(password=PASSWORD).context["codes"][0]
    return form, code


def test_reloaded_recovery_codes_are_the_same_and_still_work(team, renewing):
    form, code = renewing
    assert code in text_of(form.send(password=PASSWORD))
    two_factor.check(team.admin, code)


def test_codes_are_not_shown_again_to_a_locked_screen_or_another_member(team, renewing, clock):
    form, code = renewing
    clock.advance(minutes=31)
    assert form.send(password=PASSWORD)["Location"] == reverse("unlock")
    for form.client in (Client(), signed_in(team.clinician)):
        assert code not in form.send(password=PASSWORD).text


def test_after_an_hour_a_reload_shows_no_codes_and_spoils_none(team, renewing, clock):
    form, code = renewing
    clock.advance(minutes=61)
    form.client = signed_in(team.admin)
    page = form.send(password=PASSWORD)
    assert "cannot be shown again" in page.text
    assert code not in page.text
    two_factor.check(team.admin, code)


def test_old_pages_and_then_old_keys_are_forgotten(team, renewing, clock):
    def send_another():
        open_form(signed_in(team.admin), reverse("add_patient")).send(name="Test Child")

    first = SentForm.objects.get()
    clock.advance(minutes=61)
    send_another()
    assert SentForm.objects.get(pk=first.pk).answer == ""
    clock.advance(days=31)
    send_another()
    assert SentForm.objects.count() == 1


def test_a_form_that_failed_half_way_is_not_run_again_and_claims_nothing(as_clinician, monkeypatch):
    def fail_after_saving(patient):
        raise OSError

    monkeypatch.setattr(views, "redirect", fail_after_saving)
    as_clinician.raise_request_exception = False
    form = open_form(as_clinician, reverse("add_patient"))
    assert form.send(name="Test Child").status_code == 500
    assert "Check whether it took effect" in form.send(name="Test Child").text
    assert Patient.objects.count() == 1


def test_a_strangers_refused_form_leaves_no_row(team):
    open_form(Client(), reverse("sign_in")).send(username="who@north.example", password="wrong")
    assert not SentForm.objects.exists()

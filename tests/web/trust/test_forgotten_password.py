import re
import threading

import pytest
from django.test import Client

from tests.clinic import token_of, with_token
from tests.web.pages import text_of
from webapp.accounts import links
from webapp.team import reset_email

NEW_PASSWORD = "orchard window compass"


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.HEARKEN_SENDS_EMAIL = True
    return mailoutbox


def ask(email):
    page = Client().post("/reset/", {"email": email}, follow=True)
    for thread in threading.enumerate():
        if thread.name == reset_email.SENDER_THREAD:
            thread.join()
    return text_of(page)


def link_in(letter):
    return re.search(r"http\S+", letter.body)[0]


def test_a_member_resets_their_password_by_email_which_ends_their_tokens(team, outbox, client):
    program = with_token(token_of(team.clinician))
    ask(" Clinician@North.Example ")
    ask(team.clinician.email)
    assert outbox[0].to == [team.clinician.email]
    client.post(link_in(outbox[0]), {"password": NEW_PASSWORD})
    team.clinician.refresh_from_db()
    assert team.clinician.check_password(NEW_PASSWORD)
    assert [client.get(link_in(letter)).status_code for letter in outbox] == [404, 404]
    assert program.get("/api/v1/patients").status_code == 401


def test_the_answer_does_not_say_who_has_an_account(team, outbox):
    team.coordinator.is_active = False
    team.coordinator.save()
    emails = (team.clinician.email, team.coordinator.email, "nobody@north.example")
    assert len({ask(email) for email in emails}) == 1
    assert len(outbox) == 1


def test_a_stranger_neither_floods_a_mailbox_nor_spoils_an_admins_link(team, outbox, client):
    given = links.for_password_reset(team.clinician, by=team.admin)
    for _ in range(links.EMAILED_AT_ONCE + 2):
        ask(team.clinician.email)
    assert len(outbox) == links.EMAILED_AT_ONCE
    assert client.get(given).status_code == 200


def test_an_emailed_link_lasts_an_hour(team, outbox, client, clock):
    ask(team.clinician.email)
    clock.advance(minutes=61)
    assert client.get(link_in(outbox[0])).status_code == 404


def test_without_email_the_page_says_whom_to_ask(team, mailoutbox):
    assert "admin can give you a reset link" in ask(team.clinician.email)
    assert not mailoutbox

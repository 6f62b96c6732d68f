"""Every URL, as every kind of visitor. A URL that the table does not know fails."""

from copy import deepcopy
from itertools import product

import pytest
from django.db import transaction
from django.test import Client
from django.urls import resolve, reverse
from django.utils import timezone

from tests.clinic import (
    make_team,
    signed_in,
    token_of,
    with_token,
)
from tests.web.access_rules import ANYONE
from tests.web.access_rules.api import BODIES, CALLS
from tests.web.every_url import APPS, every_url
from webapp.accounts.middleware import OPEN_WHILE_LOCKED
from webapp.accounts.models import Clinic, User
from webapp.audit import rules as audit_rules
from webapp.audit.models import AuditEntry
from webapp.core.files import stored_names

pytestmark = pytest.mark.access

ALLOWED = {name: visitors for app in APPS for name, visitors in app.ALLOWED.items()}
STATUSES = {name: codes for app in APPS for name, codes in getattr(app, "STATUSES", {}).items()}
# They spell out addresses such as /samples/, and hold no data.
ABOUT_THE_API = {"api_reference", "api_openapi"}
CLINIC_SECRETS = ["Secretname", "clinician@north.example", "invited@north.example"]
CLINICAL_SECRETS = ["Secretnote", "secretfile", "%SS", "/samples/"]


def purpose_of(url):
    """Each account link has its own. In another app, one link may open several pages."""
    return url.name if url.app == "accounts" else url.app


BY_LINK = {url.name: purpose_of(url) for url in every_url() if "token" in url.arguments}


def clients_of(visitor, team):
    """Their browser, and a program that has their token."""
    if visitor == "anonymous":
        return Client(), Client()
    if visitor == "outsider":
        user = make_team("south.example").admin
    else:
        user = team.admin if visitor == "removed" else getattr(team, visitor)
    clients = signed_in(user), with_token(token_of(user))
    if visitor == "removed":
        User.objects.filter(pk=user.pk).update(is_active=False)
    return clients


def answers_to(client, name, address):
    """To a get and a post, each undone afterwards."""
    answers = []
    for method, body in (("get", {}), ("post", BODIES.get(name, {}))):
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            answers.append(getattr(client, method)(address, **body))
            transaction.set_rollback(True)
        client.cookies = cookies
    answers = [answer for answer in answers if answer.status_code != 405]
    assert answers, name
    return answers


def needs_an_account(name):
    return "anonymous" not in ALLOWED[name] and name not in CALLS


def test_every_url_has_a_rule():
    assert {url.name for url in every_url()} == set(ALLOWED)


def test_every_url_says_what_the_audit_trail_notes_of_it():
    assert {url.name for url in every_url()} == set(audit_rules.by_url_name())


@pytest.mark.parametrize("visitor", sorted(ANYONE))
def test_each_visitor_opens_only_what_their_role_allows(visitor, team, addresses):
    browser, program = clients_of(visitor, team)
    for name, address in addresses.items():
        for answer in answers_to(program if name in CALLS else browser, name, address):
            sent_to_sign_in = "?next=" in answer.get("Location", "")
            if visitor in ALLOWED[name]:
                assert answer.status_code in (200, 302, *STATUSES.get(name, ())), name
                assert not sent_to_sign_in, name
            elif visitor in ("anonymous", "removed"):
                assert answer.status_code == 401 if name in CALLS else sent_to_sign_in, name
            else:
                # Another clinic must not learn even that the record exists.
                assert answer.status_code == (404 if visitor == "outsider" else 403), name


def test_a_token_opens_no_page_and_a_sign_in_opens_no_call(team, addresses):
    browser, program = clients_of("admin", team)
    for name, address in addresses.items():
        if name in CALLS:
            assert {each.status_code for each in answers_to(browser, name, address)} == {401}, name
        elif needs_an_account(name):
            assert program.get(address)["Location"].startswith("/sign-in/"), name


def test_no_call_takes_a_made_up_expired_or_revoked_token(team, addresses):
    expired = token_of(team.admin)
    team.admin.api_tokens.update(expires_at=timezone.now())
    revoked = token_of(team.admin)
    signed_in(team.admin).post(reverse("revoke_api_token", args=[team.admin.api_tokens.first().pk]))
    for token in ("hearken_made-up", "", expired, revoked):
        for name in CALLS:
            answers = answers_to(with_token(token), name, addresses[name])
            assert {each.status_code for each in answers} == {401}, name


def test_a_token_for_reading_adds_nothing(team, addresses):
    program = with_token(token_of(team.admin, may_write=False))
    for name in CALLS:
        for answer in answers_to(program, name, addresses[name]):
            assert answer.status_code == (200 if answer.wsgi_request.method == "GET" else 403)


def test_an_idle_sign_in_opens_nothing(as_admin, addresses, clock):
    clock.advance(minutes=31)
    for name in set(filter(needs_an_account, addresses)) - OPEN_WHILE_LOCKED:
        for answer in answers_to(as_admin, name, addresses[name]):
            assert answer["Location"].startswith("/unlock/"), name


def test_a_member_who_owes_a_second_factor_opens_nothing(team, addresses):
    browser, program = clients_of("admin", team)
    Clinic.objects.update(requires_two_factor=True)
    for name in addresses.keys() - OPEN_WHILE_LOCKED - {"set_up_two_factor"}:
        if name in CALLS:
            assert {each.status_code for each in answers_to(program, name, addresses[name])} == {
                403
            }
        elif needs_an_account(name):
            for answer in answers_to(browser, name, addresses[name]):
                assert answer["Location"] == reverse("set_up_two_factor"), name


@pytest.mark.parametrize(
    ("visitor", "secrets"),
    [
        ("anonymous", CLINIC_SECRETS + CLINICAL_SECRETS),
        ("outsider", [*CLINIC_SECRETS, "Secretnote", "secretfile"]),
        ("coordinator", CLINICAL_SECRETS),
    ],
)
def test_no_page_shows_what_its_visitor_may_not_see(visitor, secrets, team, addresses):
    def everything_seen(browser, program):
        pages = [
            (program if name in CALLS else browser).get(address)
            for name, address in addresses.items()
            if name not in BY_LINK and name not in ABOUT_THE_API
        ]
        return b"".join(page.getvalue() for page in pages)

    seen_by_admin = everything_seen(*clients_of("admin", team))
    seen = everything_seen(*clients_of(visitor, team))
    for secret in secrets:
        assert secret.encode() in seen_by_admin
        assert secret.encode() not in seen


def test_whatever_shows_a_patient_or_their_files_is_in_the_audit_trail(team, addresses):
    browser, program = clients_of("admin", team)
    checked = 0
    for name, address in addresses.items():
        AuditEntry.objects.all().delete()
        answer = (program if name in CALLS else browser).get(address)
        is_text = answer["Content-Type"].startswith(("text/html", "application/json"))
        if answer.status_code == 200 and (b"Secretname" in answer.getvalue() or not is_text):
            checked += 1
            names_them = answer.resolver_match.kwargs.keys() - {"slug"}
            entries = (
                AuditEntry.objects.exclude(person_id=None) if names_them else AuditEntry.objects
            )
            assert entries.exists(), name
    assert checked > 20


def test_a_made_up_link_opens_nothing(client, addresses):
    for name in BY_LINK:
        for answer in answers_to(client, name, swap_link(addresses[name], "made-up")):
            assert answer.status_code == 404, name


def test_a_link_works_only_for_its_own_purpose(client, addresses):
    for issued_for, name in product(BY_LINK, repeat=2):
        if BY_LINK[issued_for] != BY_LINK[name]:
            token = resolve(addresses[issued_for]).kwargs["token"]
            answer = client.get(swap_link(addresses[name], token))
            assert answer.status_code in (404, 405), (issued_for, name)


def test_every_answer_has_a_strict_policy_and_stays_out_of_caches(as_admin, addresses):
    for address in addresses.values():
        answer = as_admin.get(address)
        assert answer["Content-Security-Policy"].startswith("default-src 'self';")
        assert "unsafe" not in answer["Content-Security-Policy"]
        assert "no-store" in answer["Cache-Control"]


def test_no_stored_file_has_an_address_of_its_own(as_admin, addresses):
    names = list(stored_names())
    assert names
    for prefix, name in product(("/", "/files/", "/media/", "/static/"), names[:4]):
        assert as_admin.get(prefix + name).status_code == 404


def swap_link(address, token):
    return address.replace(resolve(address).kwargs["token"], token)

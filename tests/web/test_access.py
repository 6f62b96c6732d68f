"""Every URL, as every kind of visitor. A URL that the table does not know fails."""

from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from ml.passages import PASSAGES
from tests.clinic import make_draft, make_patient, make_session, make_team, signed_in, speech
from tests.web import access_rules
from tests.web.access_rules import ANYONE
from webapp.accounts import links
from webapp.accounts.models import OneTimeLink, User

pytestmark = pytest.mark.access

APPS = [
    import_module(f"{access_rules.__name__}.{module.name}")
    for module in iter_modules(access_rules.__path__)
]
ALLOWED = {name: visitors for app in APPS for name, visitors in app.ALLOWED.items()}
STATUSES = {name: codes for app in APPS for name, codes in getattr(app, "STATUSES", {}).items()}
BY_LINK = {"set_up", "join", "reset_password"}
CLINIC_SECRETS = ["Secretname", "clinician@north.example", "invited@north.example"]
CLINICAL_SECRETS = ["Secretnote", "secretfile", "%SS", "/samples/"]


def every_url(patterns=None):
    for pattern in patterns or get_resolver().url_patterns:
        if isinstance(pattern, URLResolver):
            yield from every_url(pattern.url_patterns)
        else:
            yield pattern


@pytest.fixture
def addresses(team):
    session = make_session(team, make_patient(team, "Secretname"), notes="Secretnote")
    sample = make_draft(session, speech(3, repeated=1), seconds=1, original_name="secretfile.wav")
    by_link = {
        "join": links.for_invitation("invited@north.example", "clinician", by=team.admin),
        "set_up": links.for_further_clinic(),
        "reset_password": links.for_password_reset(team.coordinator),
    }
    values = {
        "patient_id": session.patient_id,
        "session_id": session.pk,
        "sample_id": sample.pk,
        "member_id": team.clinician.pk,
        "link_id": OneTimeLink.objects.get(purpose="invitation").pk,
        "slug": PASSAGES[0].slug,
    }
    for app in APPS:
        if hasattr(app, "values"):
            values |= app.values(team, sample)

    def address(url):
        known = values | values.get(url.name, {})
        return reverse(url.name, kwargs={name: known[name] for name in url.pattern.converters})

    return {url.name: by_link.get(url.name) or address(url) for url in every_url()}


def client_of(visitor, team):
    if visitor == "anonymous":
        return Client()
    if visitor == "outsider":
        return signed_in(make_team("south.example").admin)
    if visitor == "removed":
        client = signed_in(team.admin)
        User.objects.filter(pk=team.admin.pk).update(is_active=False)
        return client
    return signed_in(getattr(team, visitor))


def test_every_url_has_a_rule():
    assert sorted(url.name for url in every_url()) == sorted(ALLOWED)


@pytest.mark.parametrize("visitor", sorted(ANYONE))
def test_each_visitor_opens_only_what_their_role_allows(visitor, team, addresses):
    for name, address in addresses.items():
        answers = []
        for method in ("get", "post"):
            with transaction.atomic():
                answers.append(getattr(client_of(visitor, team), method)(address))
                transaction.set_rollback(True)
        answers = [answer for answer in answers if answer.status_code != 405]
        assert answers, name
        for answer in answers:
            sent_to_sign_in = "?next=" in answer.get("Location", "")
            if visitor in ALLOWED[name]:
                assert answer.status_code in (200, 302, *STATUSES.get(name, ())), name
                assert not sent_to_sign_in, name
            elif visitor in ("anonymous", "removed"):
                assert sent_to_sign_in, name
            else:
                # Another clinic must not learn even that the record exists.
                assert answer.status_code == (404 if visitor == "outsider" else 403), name


@pytest.mark.parametrize(
    ("visitor", "secrets"),
    [
        ("anonymous", CLINIC_SECRETS + CLINICAL_SECRETS),
        ("outsider", [*CLINIC_SECRETS, "Secretnote", "secretfile"]),
        ("coordinator", CLINICAL_SECRETS),
    ],
)
def test_no_page_shows_what_its_visitor_may_not_see(visitor, secrets, team, addresses):
    def everything_seen(client):
        pages = [client.get(url) for name, url in addresses.items() if name not in BY_LINK]
        return b"".join(page.getvalue() for page in pages)

    seen_by_admin = everything_seen(signed_in(team.admin))
    seen = everything_seen(client_of(visitor, team))
    for secret in secrets:
        assert secret.encode() in seen_by_admin
        assert secret.encode() not in seen


def test_a_made_up_link_opens_nothing(client, addresses):
    for name in BY_LINK:
        assert client.get(reverse(name, args=["made-up"])).status_code == 404


def test_a_link_works_only_for_its_own_purpose(client, addresses):
    for issued_for in BY_LINK:
        token = addresses[issued_for].split("/")[-2]
        for name in BY_LINK - {issued_for}:
            assert client.get(reverse(name, args=[token])).status_code == 404


def test_every_answer_has_a_strict_policy_and_stays_out_of_caches(as_admin, addresses):
    for address in addresses.values():
        answer = as_admin.get(address)
        assert answer["Content-Security-Policy"].startswith("default-src 'self';")
        assert "no-store" in answer["Cache-Control"]

"""Every URL, with records that give each an address."""

from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

from django.urls import URLResolver, get_resolver, reverse

from ml.reading.passages import PASSAGES
from tests.clinic import (
    make_draft,
    make_patient,
    make_session,
    speech,
)
from tests.web import access_rules
from webapp.accounts import links
from webapp.accounts.models import OneTimeLink

APPS = [
    import_module(f"{access_rules.__name__}.{module.name}")
    for module in iter_modules(access_rules.__path__)
]


class Url(NamedTuple):
    name: str
    app: str
    # With those of the prefixes that it is included under.
    arguments: tuple[str, ...]


def every_url(resolver=None, arguments=()):
    for each in (resolver or get_resolver()).url_patterns:
        so_far = (*arguments, *each.pattern.converters)
        if isinstance(each, URLResolver):
            yield from every_url(each, so_far)
        else:
            yield Url(each.name, each.lookup_str.split(".")[1], so_far)


def addresses_in(team):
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
        return reverse(url.name, kwargs={name: known[name] for name in url.arguments})

    return {url.name: by_link.get(url.name) or address(url) for url in every_url()}

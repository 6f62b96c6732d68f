"""Home links, what is sent by them, and what then waits in an inbox."""

from datetime import timedelta

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.clinic import make_patient, signed_in
from tests.web.open_form import open_form
from webapp.history.models import Topic
from webapp.patients.consent import give_by_link
from webapp.triage import home, inviting, wordings


def ago(days):
    return timezone.localdate() - timedelta(days=days)


def make_home_link(team, patient=None, **choices):
    """Its family has given consent."""
    patient = patient or make_patient(team, clinician=team.clinician)
    give_by_link(patient, wordings.wording_of(team.clinic), by="A Parent", to_training=False)
    usual = {"rater": "parent", "scale": "0-9", "topics": ["severity"], "by": team.clinician}
    return inviting.for_home(patient, **usual | choices)


def with_code(link, code=None):
    """A browser in which the code has been typed."""
    client = Client()
    open_form(client, link.url("family_code")).send(code=code or link.code)
    return client


def send_rating(link, client=None, days_ago=0, **fields):
    fields["date"] = ago(days_ago)
    return (client or Client()).post(link.url("family_rating"), fields, follow=True)


def rate_days(link, *values):
    """Severities up to today, with None for a day that was missed."""
    for place, value in enumerate(values, 1):
        if value is not None:
            home.rate(link, ago(len(values) - place), {Topic.SEVERITY: value})


def sections(user, **query):
    return signed_in(user).get(reverse("inbox"), query).context["sections"]


def lists(user, **query):
    return {section.kind.title: section.items for section in sections(user, **query)}

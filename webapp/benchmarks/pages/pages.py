"""The pages that are timed, and the queries that each makes."""

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from webapp.accounts.models import User
from webapp.benchmarks.pages.clinic import MadeUp
from webapp.recordings.models import Sample


def pages_of(clinic: MadeUp) -> dict[str, str]:
    patients, sessions = reverse("patients"), reverse("history")
    unsigned = Sample.objects.filter(session__patient=clinic.longest_history, sign_offs=None)
    signed = clinic.longest_history.sessions.exclude(samples__in=unsigned).values_list("pk")[0]
    return {
        "patients": patients,
        "patients, page 100": f"{patients}?clinician=all&status=all&page=100",
        "waiting list": f"{patients}?clinician=all&status=waiting",
        "patients by last session": f"{patients}?clinician=all&sort=seen",
        "service": reverse("service"),
        "outcomes": reverse("outcomes"),
        "search": f"{reverse('search')}?q={clinic.longest_history.search_text[:4]}",
        "sessions": sessions,
        "sessions with a draft": f"{sessions}?status=draft",
        "inbox": reverse("inbox"),
        "everyone's inbox": f"{reverse('inbox')}?whose=everyone",
        "triage queue": reverse("triage"),
        "assessment, to write": reverse("write_assessment", args=signed),
        "assessment, to sign": reverse("sign_assessment", args=signed),
        "report": reverse("session_exports", args=signed),
        "usual history": clinic.usual_history.get_absolute_url(),
        "longest history": clinic.longest_history.get_absolute_url(),
        "visit": clinic.longest_history.sessions.all()[0].get_absolute_url(),
        "every rating": reverse("entries", args=[clinic.longest_history.pk]),
    }


def signed_in(member: User) -> Client:
    client = Client(headers={"Host": "localhost"})
    client.force_login(member)
    return client


def query_counts(clinic: MadeUp) -> dict[str, int]:
    """On a second visit, since a sign-in's first request does some things once."""
    client, counts = signed_in(clinic.members[0]), {}
    for name, address in pages_of(clinic).items():
        client.get(address)
        with CaptureQueriesContext(connection) as queries:
            answer = client.get(address)
        if answer.status_code != 200:
            raise RuntimeError(f"{address} was answered with {answer.status_code}.")
        counts[name] = len(queries)
    return counts

"""The pages that are timed, and the queries that each makes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.test import Client
from django.urls import reverse

from webapp.accounts.models import User
from webapp.api import tokens
from webapp.benchmarks.pages.clinic import MadeUp
from webapp.history.models import Rater, Scale, Topic
from webapp.learners.models import Sitting
from webapp.triage import inviting
from webapp.triage.models import FamilyLink, Referral


@dataclass(frozen=True, slots=True)
class Visitor:
    """A member's browser. It also holds a token of theirs, and has opened a family's home link."""

    client: Client
    headers: dict[str, str]
    # By "group: name", the address of each page that they may open.
    pages: dict[str, str]


def visitors_to(clinic: MadeUp) -> list[Visitor]:
    link, family = _home_link(clinic)
    pages, visitors = _for_everyone(clinic) | _for_a_family(link), []
    for member in clinic.members:
        client = signed_in(member)
        client.cookies.update(family.cookies)
        token = tokens.issue(member, name="Benchmark", may_write=False, days=1)
        headers = {"Accept": "text/html", "Authorization": f"Bearer {token}"}
        visitors.append(Visitor(client, headers, pages | _by_duty(member)))
    return visitors


def _for_everyone(clinic: MadeUp) -> dict[str, str]:
    longest = clinic.longest_history
    patients, sessions, inbox = reverse("patients"), reverse("history"), reverse("inbox")
    visit, assessed, earlier = longest.sessions.order_by("-created_at")[:3]
    draft, signed = (each.samples.all()[0] for each in (visit, assessed))
    referral = Referral.objects.get(patient__shared_with=clinic.members[0])
    sitting = Sitting.objects.filter(added_by=clinic.members[0]).earliest("created_at")
    return {
        "Inbox: mine": inbox,
        "Inbox: everyone's": f"{inbox}?whose=everyone",
        "Inbox: all drafts": f"{inbox}?whose=everyone&kind=drafts",
        "Lists: patients": patients,
        "Lists: patients, page 100": f"{patients}?clinician=all&status=all&page=100",
        "Lists: patients by last session": f"{patients}?clinician=all&sort=seen",
        "Lists: waiting list": f"{patients}?clinician=all&status=waiting",
        "Lists: search": f"{reverse('search')}?q={longest.search_text[:4]}",
        "Lists: sessions": sessions,
        "Lists: sessions with a draft": f"{sessions}?status=draft",
        "Triage: queue": reverse("triage"),
        "Triage: referral": referral.get_absolute_url(),
        "Patient: usual history": clinic.usual_history.get_absolute_url(),
        "Patient: longest history": longest.get_absolute_url(),
        "Patient: every rating": reverse("entries", args=[longest.pk]),
        "Patient: compare": f"{reverse('compare', args=[longest.pk])}?first={earlier.pk}",
        "Patient: visit": visit.get_absolute_url(),
        "Patient: add a sample": reverse("add_sample", args=[visit.pk]),
        "Sample: draft result": draft.get_absolute_url(),
        "Sample: signed result": signed.get_absolute_url(),
        "Sample: review desk": reverse("review", args=[draft.pk]),
        "Sample: sign": reverse("sign_off", args=[draft.pk]),
        "Assessment: write": reverse("write_assessment", args=[visit.pk]),
        "Assessment: sign": reverse("sign_assessment", args=[assessed.pk]),
        "Assessment: SSI-4 worksheet": reverse("worksheet", args=[visit.pk]),
        "Assessment: draft report": reverse("session_exports", args=[visit.pk]),
        "Assessment: signed report": reverse("session_exports", args=[assessed.pk]),
        "Assessment: discharge report": reverse(
            "discharge_exports", args=[earlier.pk, assessed.pk]
        ),
        "Service: calibration": reverse("calibration"),
        "Learners: to check": reverse("learner_queue"),
        "Learners: results": reverse("learner_results"),
        "Learners: candidates": reverse("candidates"),
        "Learners: one result": sitting.get_absolute_url(),
        "API: patients": reverse("api_patients"),
        "API: session": reverse("api_session", args=[assessed.pk]),
        "API: sample": reverse("api_sample", args=[signed.pk]),
    }


def _by_duty(member: User) -> dict[str, str]:
    of_leads = {
        "Service: waits": reverse("service"),
        "Service: outcomes": reverse("outcomes"),
        "Service: outcomes, everyone's": f"{reverse('outcomes')}?who=all",
    }
    of_admins = {"Service: audit trail": reverse("audit_trail")}
    return (of_leads if member.leads_service else {}) | (of_admins if member.is_admin else {})


def _for_a_family(link: FamilyLink) -> dict[str, str]:
    return {
        "Family: home link": link.url("family_home"),
        "Family: rating": link.url("family_rating"),
    }


def _home_link(clinic: MadeUp) -> tuple[FamilyLink, Client]:
    """With a browser in which its code has been typed."""
    link = inviting.for_home(
        clinic.longest_history,
        rater=Rater.PARENT,
        by=clinic.members[0],
        scale=Scale.FROM_ZERO,
        topics=[Topic.SEVERITY, Topic.PRACTICE],
        shares_goals=True,
        shares_progress=True,
    )
    family = Client(headers={"Host": "localhost"})
    family.get(link.url("family_code"))
    if family.post(link.url("family_code"), {"code": link.code}).status_code != 302:
        raise RuntimeError("The home link's code was refused.")
    return link, family


def signed_in(member: User) -> Client:
    client = Client(headers={"Host": "localhost"})
    client.force_login(member)
    return client


def queries_of(visitor: Visitor) -> dict[str, list[str]]:
    """Each page's SQL, without its values."""
    made: dict[str, list[str]] = {}

    def note(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        made[name].append(sql)
        return execute(sql, *rest)

    for name, address in visitor.pages.items():
        made[name] = []
        with connection.execute_wrapper(note):
            answer = visitor.client.get(address, headers=visitor.headers)
        if answer.status_code != 200:
            raise RuntimeError(f"{address} was answered with {answer.status_code}.")
    return made

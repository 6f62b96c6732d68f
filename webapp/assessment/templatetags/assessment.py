from typing import Any

from django import template
from django.db.models import Exists

from webapp.accounts.models import User
from webapp.assessment import access, drafting, versions
from webapp.assessment.models import Assessment
from webapp.patients.models import PatientSession
from webapp.review import countersigning

register = template.Library()
register.simple_tag(versions.findings_for)


@register.inclusion_tag("assessment/parts/status.html")
def assessment_status(session: PatientSession, user: User) -> dict[str, Any]:
    if access.is_blind_to(user, session):
        return {}
    signed = versions.standing(session)
    is_begun, has_entries = (
        PatientSession.everything.filter(pk=session.pk)
        .values_list(
            Exists(Assessment.objects.filter(session=session)), drafting.has_entries(session)
        )
        .get()
    )
    return {
        "session": session,
        "signed": signed,
        "is_begun": not signed and is_begun,
        "has_report": signed or is_begun or has_entries,
        "countersign_request": countersigning.latest(session),
    }

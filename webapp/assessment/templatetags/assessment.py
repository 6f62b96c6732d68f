from typing import Any

from django import template

from webapp.accounts.models import User
from webapp.assessment import access, versions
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
    return {
        "session": session,
        "signed": signed,
        "is_begun": not signed and Assessment.objects.filter(session=session).exists(),
        "countersign_request": countersigning.latest(session),
    }

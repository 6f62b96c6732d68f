"""Assessments that somebody began to write, and nobody has signed."""

from django.db.models import Exists, OuterRef, QuerySet

from webapp.accounts.models import User
from webapp.assessment.models import Assessment, SignedAssessment
from webapp.patients.access import visible_to
from webapp.patients.models import PatientSession
from webapp.review.models import CountersignRequest


def unsigned(user: User) -> QuerySet[Assessment]:
    """A student's waits with their request."""
    session = OuterRef("session")
    requests = CountersignRequest.objects.filter(session=session, stage__in=CountersignRequest.OPEN)
    return Assessment.objects.filter(
        Exists(PatientSession.objects.filter(visible_to(user, "patient"), pk=session)),
        ~Exists(SignedAssessment.objects.filter(session=session)),
        ~Exists(requests),
        has_sections=True,
    ).order_by("created_at")


def shown(assessments: QuerySet[Assessment]) -> QuerySet[Assessment]:
    return assessments.select_related("session__patient")

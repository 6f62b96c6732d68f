"""Every member sees their clinic's referrals. Answers, results and decisions are clinicians'."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.accounts.access import clinician, member
from webapp.accounts.models import User
from webapp.patients.access import visible_to
from webapp.patients.models import ConsentWording
from webapp.portal.access import by_link
from webapp.triage.models import Alert, FamilyLink, Purpose, Referral, ReferralSettings


def referrals_of(user: User) -> QuerySet[Referral]:
    own = Referral.objects.filter(visible_to(user, "patient"), patient__deleted_at=None)
    return own.select_related("patient", "assignee", "decided_by")


def referral(request: HttpRequest, referral_id: UUID) -> Referral:
    return get_object_or_404(referrals_of(member(request)), pk=referral_id)


def referral_to_judge(request: HttpRequest, referral_id: UUID) -> Referral:
    clinician(request)
    return referral(request, referral_id)


def link(request: HttpRequest, link_id: UUID) -> FamilyLink:
    return get_object_or_404(_links(), visible_to(member(request), "patient"), pk=link_id)


def home_link(request: HttpRequest, link_id: UUID) -> FamilyLink:
    own = _links().filter(visible_to(clinician(request), "patient"))
    return get_object_or_404(own, purpose=Purpose.HOME, pk=link_id)


def alerts_of(user: User) -> QuerySet[Alert]:
    return Alert.objects.filter(visible_to(user, "patient"), patient__deleted_at=None)


def wording(request: HttpRequest, wording_id: UUID) -> ConsentWording:
    return get_object_or_404(ConsentWording, clinic=member(request).clinic, pk=wording_id)


def public_page_settings(page_code: str) -> ReferralSettings:
    """Whether or not its page is open."""
    return get_object_or_404(ReferralSettings.objects.select_related("clinic"), page_code=page_code)


def _links() -> QuerySet[FamilyLink]:
    standing = FamilyLink.objects.filter(patient__deleted_at=None)
    return standing.select_related("patient", "referral__patient")


by_family_link = by_link(_links)

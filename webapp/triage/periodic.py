from django.db.models import Exists, OuterRef

from webapp.patients.models import Patient
from webapp.portal import links
from webapp.privacy.erasure import erase
from webapp.triage.models import FamilyLink, Referral, ReferralEvent


def hourly() -> None:
    """Erase what a stranger began and left, unless it reached the queue or a member touched it."""
    abandoned = Referral.objects.filter(
        ~Exists(links.live(FamilyLink.objects.filter(referral=OuterRef("pk")))),
        ~Exists(ReferralEvent.objects.filter(referral=OuterRef("pk"), by__isnull=False)),
        is_public=True,
        received_at=None,
    )
    for patient in Patient.everything.filter(is_provisional=True, referrals__in=abandoned):
        erase(patient)

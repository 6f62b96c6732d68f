"""The page on which anyone may start a referral. Nothing is stored until they consent."""

from datetime import timedelta

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from webapp.core.forms import submitted
from webapp.portal.rates import Rate, visitor
from webapp.triage import access, inviting, wordings
from webapp.triage.models import ReferralSettings
from webapp.triage.questions import ConsentForm
from webapp.triage.views.family import record_consent

# A school or a waiting room may share one address.
FROM_ONE_ADDRESS = Rate("public referrals from an address", 10, timedelta(hours=1))
# Several times what a large service receives, and few enough for a person to clear by hand.
TO_ONE_CLINIC = Rate("public referrals to a clinic", 200, timedelta(days=1))


@login_not_required
def refer(request: HttpRequest, page_code: str) -> HttpResponse:
    settings = access.public_page_settings(page_code)
    with settings.clinic.conventions():
        return _refer(request, settings)


def _refer(request: HttpRequest, settings: ReferralSettings) -> HttpResponse:
    if not settings.is_public:
        context: dict[str, object] = {"clinic": settings.clinic, "referral_settings": settings}
        return render(request, "triage/family/closed.html", context, status=404)
    form = ConsentForm(submitted(request), wording=wordings.wording_of(settings.clinic))
    context = {"clinic": settings.clinic, "referral_settings": settings, "form": form}
    if not form.is_valid():
        return render(request, "triage/family/consent.html", context)
    if not (FROM_ONE_ADDRESS.allows(visitor(request)) and TO_ONE_CLINIC.allows(settings.clinic_id)):
        return render(request, "triage/family/busy.html", context, status=429)
    with transaction.atomic():
        link = inviting.invite(settings.clinic, by=None)
        record_consent(request, link.patient, form)
    return redirect(link)

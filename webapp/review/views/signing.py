from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.review import access, editing
from webapp.review.result import superseded
from webapp.review.results_page import results_page, sample_context
from webapp.review.status import latest_sign_off


def version(request: HttpRequest, sample_id: UUID, version: int) -> HttpResponse:
    sign_off = access.sign_off(request, sample_id, version)
    if not sign_off.sample.sign_offs.filter(version__gt=version).exists():
        return redirect(sign_off.sample)
    return results_page(request, superseded(sign_off), is_superseded=True)


def discard_amendment(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    review = access.review_in_hand(request, sample_id)
    sample, signed = review.sample, latest_sign_off(review.sample)
    if signed is None or not review.has_changes:
        return redirect(sample)
    if request.method == "POST":
        seen = request.POST.get("seen", "")
        try:
            editing.discard_amendment(sample, seen=seen, by=clinician(request))
        except InputError as error:
            messages.error(request, str(error))
            return redirect("discard_amendment", sample_id)
        messages.success(request, "The amendment was discarded.")
        return redirect(sample)
    begun_at = signed.edit_count if signed.review_id == review.pk else 0
    editors = review.edits.filter(number__gt=begun_at).values("by", "by__name")
    context = sample_context(sample) | {
        "sign_off": signed,
        "seen": editing.position_of(review),
        "editors": editors.annotate(edits=Count("pk"), last=Max("at")).order_by("-last"),
    }
    return render(request, "review/discard.html", context)

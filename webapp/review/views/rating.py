from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from ml.types import InputError, Kind
from webapp.accounts.access import clinician
from webapp.analysis.kinds import KINDS
from webapp.review import access, forms, ratings
from webapp.review.results_page import sample_context
from webapp.review.views.desk import desk_page, exchange


@require_POST
def ask(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.unblinded_sample(request, sample_id)
    form, signed = forms.RaterForm(request.POST, sample=sample), sample.sign_offs.first()
    try:
        if signed is None or not form.is_valid():
            raise InputError("Choose a clinician who has not worked on this signed sample.")
        ratings.ask(signed, form.cleaned_data["rater"])
    except InputError as error:
        messages.error(request, str(error))
    return redirect(sample)


def desk(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    rating = access.own_rating(request, sample_id)
    if rating.finished_at:
        return redirect("agreement", sample_id, rating.pk)
    context = {"rating": rating, "exchange_url": reverse("second_rating_edits", args=[sample_id])}
    return desk_page(request, rating, context)


def edits(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    return exchange(request, access.own_rating(request, sample_id))


@require_POST
def finish(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    try:
        ratings.finish(access.own_rating(request, sample_id))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("second_rating", sample_id)


@require_POST
def withdraw(request: HttpRequest, sample_id: UUID, second_rating_id: UUID) -> HttpResponse:
    rating = access.rating_to_withdraw(request, sample_id, second_rating_id)
    try:
        ratings.withdraw(rating, by=clinician(request))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(rating.sample)


def agreement(request: HttpRequest, sample_id: UUID, second_rating_id: UUID) -> HttpResponse:
    rating = access.finished_rating(request, sample_id, second_rating_id)
    found = rating.agreement
    context = sample_context(rating.sample) | {
        "rating": rating,
        "sign_off": rating.rates,
        "agreement": found,
        "differences": [(d, _named(d.first), _named(d.second)) for d in found.differences],
    }
    return render(request, "review/agreement.html", context)


def _named(kinds: tuple[Kind, ...]) -> str:
    return ", ".join(KINDS[kind].name.lower() for kind in kinds).capitalize() or "Not stuttered"

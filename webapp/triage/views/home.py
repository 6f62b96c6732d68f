"""A home link's own pages. Nothing of the record is read unless the device is remembered."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from ml.types import InputError
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.portal import codes
from webapp.portal.rates import Rate
from webapp.triage import activities, home
from webapp.triage.access import by_family_link
from webapp.triage.home_forms import CodeForm, RatingForm
from webapp.triage.journey import Journey, is_silent
from webapp.triage.models import FamilyLink, Purpose
from webapp.triage.views.family import turned_away

# A week filled in at one sitting, and each day of it corrected, is well within this.
COMMENTS = Rate("comments by a home link", 30, timedelta(days=1))
TOO_MANY_COMMENTS = "This link has sent all the comments it can today. Please phone the clinic."


@by_family_link
def show(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    journey, today = Journey(link), timezone.localdate()
    if link.purpose != Purpose.HOME or not journey.may_record:
        return redirect(link)
    sent = journey.kept.filter(created_at__date=today)
    context = journey.context() | journey.unsent_context()
    context |= {
        "activities": activities.offered(link.patient.age_months),
        "done": {each.activity for each in sent if not is_silent(each)},
        "has_rated": home.sent_from_home(link, today).exists(),
    }
    if codes.is_remembered(request, link):
        about(request, link.patient)
        context |= {
            "is_remembered": True,
            "week": home.own_week(link) if link.asked else None,
            "goals": home.shared_goals(link),
            "progress": home.shared_progress(link),
        }
    return render(request, "triage/family/home.html", context)


@by_family_link
def rating(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    journey = Journey(link)
    if not (link.asked and journey.may_record):
        return turned_away(request, link)
    sees_week = codes.is_remembered(request, link)
    days = home.open_days(sees_week=sees_week)
    form = RatingForm(submitted(request), link=link, days=days)
    if form.is_valid() and form.cleaned_data["comment"] and not COMMENTS.allows(link.pk):
        form.add_error("comment", TOO_MANY_COMMENTS)
    if form.is_valid():
        data = form.cleaned_data
        is_correction = home.rate(link, data["date"], form.values, data["comment"])
        about(request, link.patient)
        what = "rating" if form.values else "comment"
        replaces = " It replaces the earlier one for that day." if is_correction else ""
        messages.success(request, f"Thank you. Your {what} has arrived.{replaces}")
        return redirect(link.url("family_home"))
    context = journey.context() | {"form": form}
    asked_for = request.GET.get("day")
    for day in home.own_week(link).days if sees_week and "date" not in form.errors else ():
        if day.date.isoformat() == asked_for:
            form.initial.update({each.topic: each.value for each in day.ratings}, date=asked_for)
            form.fields["date"].widget = forms.HiddenInput()
            context["day"] = day
    return render(request, "triage/family/rating.html", context)


@by_family_link
def enter_code(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    if not link.has_code or codes.is_remembered(request, link):
        return redirect(link)
    form = CodeForm(submitted(request))
    if form.is_valid():
        try:
            codes.enter(request, link, form.cleaned_data["code"])
        except InputError as refusal:
            form.add_error("code", str(refusal))
        else:
            about(request, link.patient)
            return redirect(link)
    page = render(request, "triage/family/code.html", Journey(link).context() | {"form": form})
    codes.name_device(request, page, link, link.get_absolute_url())
    return page


@require_POST
@by_family_link
def forget_device(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    codes.forget(request, link)
    messages.success(request, "This device will ask for your code again.")
    return redirect(link)

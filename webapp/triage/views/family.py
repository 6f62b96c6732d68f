"""A family's pages up to the recordings. None of them reads a draft or a result."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.patients.consent import give_by_link
from webapp.patients.models import Patient
from webapp.triage import intake, wordings
from webapp.triage.access import by_family_link
from webapp.triage.journey import Journey
from webapp.triage.models import FamilyLink, Purpose, YesNo
from webapp.triage.questions import STEPS, ConsentForm

NOT_SAVED = "What you just entered was not saved. If it matters, please tell the clinic."


@by_family_link
def start(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    journey = Journey(link)
    if link.purpose == Purpose.MESSAGE:
        return _message(request, journey)
    if journey.is_over:
        context = journey.context() | {"recordings": link.submissions.count()}
        return render(request, "triage/family/receipt.html", context)
    return redirect(journey.resume())


def turned_away(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    """From a page that is not, or is no longer, the one to fill in."""
    if request.method == "POST":
        messages.error(request, NOT_SAVED)
    return redirect(link)


def _message(request: HttpRequest, journey: Journey) -> HttpResponse:
    """It takes a press to show, so that a mail scanner or a chat's preview does not read it."""
    is_shown = request.method == "POST"
    if is_shown:
        unread = FamilyLink.objects.filter(pk=journey.link.pk, finished_at=None)
        unread.update(finished_at=timezone.now())
    context = journey.context() | {"is_shown": is_shown}
    return render(request, "triage/family/message.html", context)


@by_family_link
def ask_consent(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    journey = Journey(link)
    if journey.is_over or journey.has_consent:
        return redirect(link)
    form = ConsentForm(submitted(request), wording=wordings.wording_of(link.clinic))
    if form.is_valid():
        record_consent(request, link.patient, form)
        return redirect(link)
    return render(request, "triage/family/consent.html", journey.context() | {"form": form})


def record_consent(request: HttpRequest, patient: Patient, form: ConsentForm) -> None:
    data = form.cleaned_data
    agrees = data["training"] == YesNo.YES
    give_by_link(patient, form.wording, by=data["given_by"], to_training=agrees)
    about(request, patient)


@by_family_link
def question(request: HttpRequest, link: FamilyLink, step: str) -> HttpResponse:
    if step not in STEPS:
        raise Http404
    journey, referral = Journey(link), link.referral
    is_reached = step in journey.questions and step not in journey.unanswered[1:]
    # A page that was still open when they finished elsewhere may carry an urgent sign.
    is_closed = journey.is_over and request.method != "POST"
    if is_closed or not (referral and journey.has_consent and is_reached):
        return turned_away(request, link)
    # An answer is shown again only to the browser that gave it, and not to whoever has the link.
    key = f"given:{link.pk}:{step}"
    initial = intake.answers_to(referral, request.session.get(key, []))
    form = STEPS[step](submitted(request), referral=referral, initial=initial)
    page = link.url("family_question", step)
    if form.is_valid():
        # A blank erases only what they were shown.
        given = {name: said for name, said in form.cleaned_data.items() if said or name in initial}
        intake.answer(referral, step, given)
        request.session[key] = [name for name, said in given.items() if said]
        about(request, link.patient)
        return redirect(journey.after(page))
    context = journey.context(page) | {"form": form, "step": step}
    context["is_hidden"] = step in referral.answered and not initial
    context["next_url"] = journey.after(page)
    return render(request, "triage/family/question.html", context)

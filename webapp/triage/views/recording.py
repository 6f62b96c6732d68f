"""A family's pages for recording. None of them reads a draft or a result."""

from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.portal.models import Upload
from webapp.portal.receiving import receive
from webapp.triage import activities, intake
from webapp.triage.access import by_family_link
from webapp.triage.journey import Journey, is_silent, is_too_short
from webapp.triage.models import FamilyLink, Purpose
from webapp.triage.questions import TypicalForm
from webapp.triage.views.family import turned_away

CLOSED = "This recording was not sent. Open your link again to see what is next."


@by_family_link
def microphone(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    journey, page = Journey(link), link.url("family_microphone")
    if not journey.may_record:
        return redirect(link)
    context = journey.context(page) | journey.unsent_context() | {"next_url": journey.after(page)}
    return render(request, "triage/family/microphone.html", context)


@by_family_link
def record(request: HttpRequest, link: FamilyLink, activity: str) -> HttpResponse:
    journey, page = Journey(link), link.url("family_record", activity)
    if not journey.may_record:
        return redirect(link)
    context = journey.context(page) | {
        "activity": _activity(link, activity),
        "upload_url": link.url("family_upload", activity),
        "slot": activity,
        "max_seconds": activities.LONGEST_SECONDS,
        "next_url": journey.after(page),
    }
    return render(request, "triage/family/record.html", context)


# The token in the address is the only credential, so another site has nothing to borrow.
@csrf_exempt
@by_family_link
def upload(request: HttpRequest, link: FamilyLink, activity: str) -> HttpResponse:
    chosen = _activity(link, activity)

    def accept(upload: Upload, path: Path) -> None:
        intake.accept_recording(link, chosen, upload, path)
        about(request, link.patient)

    return receive(
        request,
        link,
        slot=activity,
        accept=accept,
        is_kept=lambda upload: intake.kept_samples(link).filter(pk=upload.pk).exists(),
        then=link.url("family_sent", activity),
        closed="" if Journey(link).may_record else CLOSED,
    )


@by_family_link
def sent(request: HttpRequest, link: FamilyLink, activity: str) -> HttpResponse:
    """Asks whether the sample is typical, and for more if there is too little to hear."""
    journey, page = Journey(link), link.url("family_record", activity)
    sent = journey.kept.filter(activity=activity)
    latest = sent.last()
    if not (journey.may_record and latest):
        return turned_away(request, link)
    if latest.typical and request.method != "POST":
        return redirect(link)
    that_day = list(sent.filter(created_at__date=timezone.localdate(latest.created_at)))
    form = TypicalForm(submitted(request))
    if form.is_valid():
        sent.filter(pk=latest.pk).update(typical=form.cleaned_data["typical"])
        about(request, link.patient)
        return redirect(page if "more" in request.POST else journey.after(page))
    context = journey.context(page) | {
        "form": form,
        # Back would lead to the task before, as if this one were still to do.
        "back": "",
        "is_silent": is_silent(latest),
        "is_too_short": is_too_short(that_day),
        "again_url": page,
        "next_url": journey.after(page),
    }
    return render(request, "triage/family/sent.html", context)


@by_family_link
def tasks(request: HttpRequest, link: FamilyLink) -> HttpResponse:
    """Everything that can be sent, and Finish. A home link has a page of its own."""
    journey = Journey(link)
    if link.purpose == Purpose.HOME or not journey.may_record:
        return redirect(link)
    leaves_unsent = "without_unsent" in request.POST
    if request.method == "POST" and (leaves_unsent or not journey.interrupted):
        intake.finish(link, leaves_unsent=leaves_unsent)
        about(request, link.patient)
        return redirect(link)
    context = journey.context(link.url("family_tasks")) | journey.unsent_context()
    context |= {
        "activities": activities.offered(link.patient.age_months),
        "done": {each.activity for each in journey.kept if not is_silent(each)},
    }
    return render(request, "triage/family/finish.html", context)


def _activity(link: FamilyLink, slug: str) -> activities.Activity:
    if activity := activities.find(slug, link.patient.age_months):
        return activity
    raise Http404

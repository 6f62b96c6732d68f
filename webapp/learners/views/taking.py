"""What a candidate sees by their link. It never shows a result."""

from pathlib import Path

from django.contrib import messages
from django.core.files import File
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from ml.audio.probe import probe
from ml.types import InputError
from webapp.audit.rules import about
from webapp.core.forms import submitted
from webapp.learners import access, building, sittings
from webapp.learners.forms.sittings import AgreementForm
from webapp.learners.models import Answer, SittingLink
from webapp.portal.access import by_link
from webapp.portal.models import Upload
from webapp.portal.receiving import has_arrived, receive

TERMS = (
    "This test records your voice. {clinic} keeps the recordings.",
    "A computer writes down your words and suggests a grade. "
    "An assessor can listen to your answers, and decides your grade.",
    "You can ask {clinic} for a copy of your answers, or to delete them.",
)
# A phone that sleeps in mid-answer goes on recording. Past this it is no answer from the recorder.
LONGEST_ANSWER_MS = 10 * 60_000


@by_link(access.links)
def take_test(request: HttpRequest, link: SittingLink) -> HttpResponse:
    """One address for the whole test, so that it always opens where the candidate left off."""
    sitting = link.sitting
    about(request, sitting)
    answers = list(sitting.answers.defer("document"))
    answer = next((each for each in answers if not each.answered_at), None)
    if sitting.is_handed_in or answer is None:
        arrived = sum(bool(each.answered_at) for each in answers)
        counts = {"arrived": arrived, "count": len(answers)}
        return render(request, "learners/taking/done.html", {"link": link, **counts})
    if not sitting.agreed_at:
        return _welcome(request, link, answers)
    context = {
        "link": link,
        "answer": answer,
        "count": len(answers),
        "seconds": answer.answer_seconds * sittings.time_factor(sitting.candidate),
    }
    return render(request, "learners/taking/question.html", context)


@by_link(access.links)
def check_microphone(request: HttpRequest, link: SittingLink) -> HttpResponse:
    return render(request, "learners/taking/check.html", {"link": link})


# The token in the address is the credential, and no cookie is.
@csrf_exempt
@by_link(access.links)
@require_POST
def start_answer(request: HttpRequest, link: SittingLink, number: int) -> HttpResponse:
    """The only way to a question's text, so that every look at it is counted."""
    sitting = link.sitting
    answer = sitting.answers.filter(answered_at=None).first()
    if not sitting.agreed_at or sitting.is_handed_in or not answer or answer.position != number:
        raise Http404
    sitting.answers.filter(pk=answer.pk).update(starts=F("starts") + 1)
    return JsonResponse({"text": answer.text})


@csrf_exempt
@by_link(access.links)
def send_answer(request: HttpRequest, link: SittingLink, number: int) -> HttpResponse:
    sitting = link.sitting
    answer = get_object_or_404(sitting.answers, position=number)

    def accept(upload: Upload, path: Path) -> None:
        if (length_ms := probe(path).duration_ms) > LONGEST_ANSWER_MS:
            raise InputError("This recording is far longer than the time allowed. Try again.")
        with path.open("rb") as recording:
            sittings.keep_answer(answer, File(recording), length_ms)

    then = reverse("take_test", args=[link.token])
    if refusal := sittings.why_too_late(sitting, answer):
        if not has_arrived(request, link):
            messages.error(request, refusal)
        return JsonResponse({"url": then})
    closed = "" if sitting.agreed_at else "Open your link again, and agree to be recorded."
    return receive(
        request,
        link,
        slot=str(number),
        accept=accept,
        is_kept=lambda upload: answer.answered_at is not None,
        then=then,
        closed=closed,
    )


def _welcome(request: HttpRequest, link: SittingLink, answers: list[Answer]) -> HttpResponse:
    terms = [line.format(clinic=link.clinic.name) for line in TERMS]
    terms += filter(str.strip, link.clinic.learner_settings.notice.splitlines())
    form = AgreementForm(submitted(request))
    if form.is_valid():
        sittings.agree(link.sitting, [*terms, str(form.fields["agrees"].label)])
        return redirect("check_test_microphone", link.token)
    factor = sittings.time_factor(link.sitting.candidate)
    context = {
        "link": link,
        "form": form,
        "terms": terms,
        "count": len(answers),
        "minutes": building.minutes_of(answers, factor),
        "has_more_time": factor > 1,
    }
    return render(request, "learners/taking/welcome.html", context)

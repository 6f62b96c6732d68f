"""The results, and what an assessor does with one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from ml.audio.playback import PLAYBACK_TYPE
from ml.grading.types import Response
from ml.report import grade_content
from ml.report.grade_pdf import write_grade_pdf
from ml.types import InputError
from webapp.accounts.access import qualified
from webapp.audit.rules import about
from webapp.core.downloads import download
from webapp.core.forms import submitted
from webapp.core.paging import page_of
from webapp.core.ranges import ranged_response
from webapp.jobs import lifecycle, progress
from webapp.learners import access, grades, results, sittings, stages
from webapp.learners.forms.sittings import (
    LONGEST_UPLOAD_MINUTES,
    DecisionForm,
    ResultsFilter,
    UploadForm,
)
from webapp.learners.models import Sitting
from webapp.learners.stages import Stage

RULINGS = {"yes": True, "no": False}


def result_list(request: HttpRequest) -> HttpResponse:
    form = ResultsFilter(request.GET, clinic=access.assessor(request).clinic)
    page = page_of(form.sittings(access.sittings(request)), request)
    return render(request, "learners/results.html", {"form": form, "page": page})


@require_GET
def spreadsheet(request: HttpRequest) -> HttpResponse:
    form = ResultsFilter(request.GET, clinic=access.assessor(request).clinic)
    found = results.with_gaps(form.sittings(access.sittings(request)))
    rows = list(found.order_by("candidate__search_text", "candidate", "date", "created_at"))
    about(request, *{row.candidate for row in rows})
    name = f"spoken-english-{timezone.localdate()}.csv"
    return download(results.spreadsheet(rows), "text/csv; charset=utf-8", name)


def sitting(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    if not sitting.is_handed_in:
        return redirect("upload_answers", sitting.pk)
    if not sitting.job.has_ended:
        if request.method == "POST":
            messages.error(request, grades.CHANGED)
        context = {"sitting": sitting, "progress": progress.of_job(sitting.job)}
        return render(request, "learners/waiting.html", context)
    can_confirm = grades.can_be_confirmed(sitting.grade)
    form = DecisionForm(submitted(request), attempt=sitting.job.attempt, can_confirm=can_confirm)
    if form.is_valid():
        decision = form.decision
        decision.by = qualified(request)
        try:
            grades.decide(sitting, decision, attempt=form.cleaned_data["attempt"])
        except InputError as refusal:
            # The comment is kept, and the next press is for the result that is now shown.
            data = request.POST.dict() | {"attempt": str(sitting.job.attempt)}
            form = DecisionForm(data, attempt=sitting.job.attempt, can_confirm=can_confirm)
            messages.error(request, str(refusal))
        else:
            return redirect(sitting)
    return render(request, "learners/result.html", _result(sitting) | {"form": form})


def status(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    if stages.stage_of(sitting) != Stage.GRADING:
        return JsonResponse({"ended": True})
    return JsonResponse({"ended": False, **asdict(progress.of_job(sitting.job))})


def upload_answers(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    if sitting.is_decided:
        messages.error(request, sittings.DECIDED)
        return redirect(sitting)
    form = UploadForm(submitted(request), request.FILES or None, sitting=sitting)
    if form.is_bound:
        is_valid = form.is_valid()
        with _telling(request):
            for answer, file, length_ms in form.usable_files():
                sittings.keep_answer(answer, file, length_ms, by=access.assessor(request))
                answer.refresh_from_db()
            if "date" in form.cleaned_data:
                sittings.set_date(sitting, form.cleaned_data["date"])
            if is_valid and "grade" in request.POST:
                sittings.hand_in(sitting)
        if is_valid:
            return redirect(sitting)
    context = {"sitting": sitting, "form": form, "longest_minutes": LONGEST_UPLOAD_MINUTES}
    return render(request, "learners/upload.html", context)


@require_POST
def grade_again(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    with _telling(request):
        sittings.hand_in(sitting)
    return redirect(sitting)


@require_POST
def cancel_grading(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    if sitting.is_handed_in:
        lifecycle.cancel(sitting.job)
    return redirect(sitting)


@require_POST
def reopen(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    grades.reopen(sitting, by=qualified(request))
    return redirect(sitting)


def delete(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    if sitting.is_decided:
        messages.error(request, sittings.DECIDED)
        return redirect(sitting)
    if request.method != "POST":
        return render(request, "learners/delete_sitting.html", {"sitting": sitting})
    about(request, sitting.candidate)
    with _telling(request):
        sittings.delete(sitting)
        messages.success(request, "The sitting and its answers are deleted.")
    return redirect(sitting.candidate)


@require_GET
def pdf(request: HttpRequest, sitting_id: UUID) -> HttpResponse:
    sitting = access.sitting(request, sitting_id)
    if not (sitting.grade or sitting.is_decided):
        messages.error(request, "There is no result to report yet.")
        return redirect(sitting)
    # Named for nobody: a downloads folder is not private.
    name = f"{'' if sitting.is_decided else 'DRAFT-'}spoken-english-{sitting.date}.pdf"
    return download(write_grade_pdf(results.report_of(sitting)), "application/pdf", name)


@require_POST
def rule_on_topic(request: HttpRequest, answer_id: UUID) -> HttpResponse:
    answer = access.answer(request, answer_id)
    fits = RULINGS.get(request.POST.get("fits", ""))
    with _telling(request):
        grades.rule_on_topic(answer, fits, by=access.assessor(request))
    return redirect(answer.sitting)


def audio(request: HttpRequest, answer_id: UUID) -> HttpResponseBase:
    answer = access.answer(request, answer_id)
    if answer.playback:
        return ranged_response(request, answer.playback, PLAYBACK_TYPE)
    if not (answer.original and answer.is_recording):
        raise Http404
    # Grading has not made its copy, and a person must still be able to listen.
    return ranged_response(request, answer.original, "application/octet-stream")


def _result(sitting: Sitting) -> dict[str, object]:
    answers = list(sitting.answers.select_related("ruled_by", "uploaded_by"))
    factor = sittings.time_factor(sitting.candidate)
    return {
        "sitting": sitting,
        "grade": sitting.grade,
        "scores": grade_content.scores_shown(sitting.grade.scores if sitting.grade else None),
        "reasons": results.reasons(sitting.grade, not all(each.answered_at for each in answers)),
        "answers": [results.ShownAnswer(a, a.response or Response(), factor) for a in answers],
        "is_outdated": grades.is_outdated(sitting, answers),
        "leaves_out_silence": grades.leaves_out_silence(sitting, answers),
        "can_change": not (sitting.is_decided or any(each.is_removed for each in answers)),
        "takes_uploads": any(each.takes_upload for each in answers),
        "withdrawn": sitting.decisions.filter(stands_for=None).select_related("by", "withdrawn_by"),
        "no_level": grade_content.NO_LEVEL,
        "feedback_limits": grade_content.FEEDBACK_LIMITS,
        "method": grade_content.METHOD,
    }


@contextmanager
def _telling(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as refusal:
        messages.error(request, str(refusal))

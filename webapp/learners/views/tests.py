"""Switching assessing on, and the builder of tests."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts.access import admin
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.learners import access, building
from webapp.learners.forms.tests import LearnerSettingsForm, NewTestForm, QuestionForm, TitleForm
from webapp.learners.models import LearnerSettings, Question
from webapp.learners.sections import Section


@editing
def settings(request: HttpRequest) -> HttpResponse:
    clinic_id = admin(request).clinic_id
    settings = LearnerSettings.objects.filter(clinic=clinic_id).first() or LearnerSettings(
        clinic_id=clinic_id
    )
    form = LearnerSettingsForm(submitted(request), instance=settings)
    if form.is_valid():
        building.save_settings(settings)
        messages.success(request, f"Assessing learners is {'on' if settings.is_on else 'off'}.")
        return redirect("candidates" if settings.is_on else "clinic_settings")
    return render(request, "learners/settings.html", {"form": form})


def test_list(request: HttpRequest) -> HttpResponse:
    clinic = access.assessor(request).clinic
    form = NewTestForm(submitted(request), clinic=clinic)
    if form.is_valid():
        return redirect(building.add_test(clinic, form.cleaned_data["title"], form.questions))
    tests = access.tests(request).annotate(times_set=Count("sittings")).order_by("title")
    rows = [
        (test, building.minutes_of(test.questions.all()))
        for test in tests.prefetch_related("questions")
    ]
    return render(request, "learners/tests.html", {"form": form, "rows": rows})


def test(request: HttpRequest, test_id: UUID) -> HttpResponse:
    test = access.test(request, test_id)
    questions = list(test.questions.all())
    context = {
        "test": test,
        "count": len(questions),
        "minutes": building.minutes_of(questions),
        "advice": building.advice_on(questions),
        "sections": [
            (section, [each for each in questions if each.section == section])
            for section in Section
        ],
    }
    return render(request, "learners/test.html", context)


@editing
def edit_test(request: HttpRequest, test_id: UUID) -> HttpResponse:
    form = TitleForm(submitted(request), instance=access.test(request, test_id))
    if form.is_valid():
        return redirect(form.save())
    context = {"form": form, "test": access.test(request, test_id)}
    return render(request, "learners/test_form.html", context)


def delete_test(request: HttpRequest, test_id: UUID) -> HttpResponse:
    test = access.test(request, test_id)
    if request.method != "POST":
        return render(request, "learners/delete_test.html", {"test": test})
    test.delete()
    messages.success(request, "The test is deleted. Its results are kept.")
    return redirect("speaking_tests")


def add_question(request: HttpRequest, test_id: UUID, section: int) -> HttpResponse:
    test = access.test(request, test_id)
    if section not in Section.values:
        raise Http404
    return _question_form(request, building.new_question(test, Section(section)), is_new=True)


@editing
def edit_question(request: HttpRequest, question_id: UUID) -> HttpResponse:
    return _question_form(request, access.question(request, question_id), is_new=False)


@require_POST
def move_question(request: HttpRequest, question_id: UUID) -> HttpResponse:
    question = access.question(request, question_id)
    building.move(question, -1 if "up" in request.POST else 1)
    return _back_to_section(question)


@require_POST
def delete_question(request: HttpRequest, question_id: UUID) -> HttpResponse:
    question = access.question(request, question_id)
    question.delete()
    messages.success(request, f"Removed: {question.text}")
    return redirect(question.test)


def _question_form(request: HttpRequest, question: Question, *, is_new: bool) -> HttpResponse:
    form = QuestionForm(submitted(request), instance=question)
    if form.is_valid():
        return _back_to_section(form.save())
    context = {"form": form, "question": question, "test": question.test, "is_new": is_new}
    return render(request, "learners/question_form.html", context)


def _back_to_section(question: Question) -> HttpResponse:
    return redirect(f"{question.test.get_absolute_url()}#section-{question.section}")

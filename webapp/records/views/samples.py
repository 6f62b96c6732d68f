"""Correcting what a sample is: its task, its parts, and which of its speakers is the patient."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from ml.counting.parts import breaks
from ml.types import InputError
from webapp.accounts.access import clinician
from webapp.core.forms import submitted
from webapp.core.submissions.edits import editing
from webapp.recordings.models import Sample
from webapp.records import access, corrections, sample_forms, speakers, tasks
from webapp.review import transcripts
from webapp.review.results_page import sample_context
from webapp.review.signing import review_in_hand


def correct_task(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_to_correct(request, sample_id)
    is_signed, data = sample.sign_offs.exists(), submitted(request)
    task = sample_forms.TaskForm(data, sample=sample, with_passage=not is_signed)
    form = sample_forms.CorrectionForm(data, sample=sample)
    if all([task.is_valid(), form.is_valid()]):
        try:
            tasks.correct(sample, task.choice, **form.cleaned_data, by=clinician(request))
        except InputError as refusal:
            return _refused(request, refusal)
        messages.success(request, f"It now counts as {task.choice.task}.")
        return redirect(sample)
    return _page(request, "records/task.html", sample, task=task, form=form, is_signed=is_signed)


@editing
def correct_place(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_to_void(request, sample_id)
    form = sample_forms.PlaceForm(submitted(request), instance=sample)
    if form.is_valid():
        if (was := form.initial["place"]) != sample.place:
            what_was = f"the place was {was or 'not recorded'}"
            corrections.save_correction(sample, what_was, by=clinician(request))
        return redirect(sample)
    return _page(request, "records/place.html", sample, form=form)


def split(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_to_correct(request, sample_id)
    review, hindrance = review_in_hand(sample), tasks.hindrance_to_splitting(sample)
    lines = breaks(transcripts.base_of(review.draft_id).analysis) if review else {}
    if hindrance or not lines:
        one_line = "This sample is one line, so there is nowhere to split it."
        return _page(request, "records/split.html", sample, hindrance=hindrance or one_line)
    data = submitted(request)
    form = sample_forms.SplitForm(data, sample=sample, lines=lines)
    first = sample_forms.TaskForm(data, sample=sample, prefix="first", label="The task before it")
    second = sample_forms.TaskForm(
        data, sample=sample, prefix="second", label="The task from there on", is_blank=True
    )
    if all([form.is_valid(), first.is_valid(), second.is_valid()]):
        at_ms, seen = form.cleaned_data["at_ms"], form.cleaned_data["seen"]
        try:
            tasks.split(
                sample, at_ms, first.choice, second.choice, seen=seen, by=clinician(request)
            )
        except InputError as refusal:
            return _refused(request, refusal)
        messages.success(request, "The recording is now two samples.")
        return redirect(sample.session)
    return _page(request, "records/split.html", sample, form=form, tasks=[first, second])


def choose_speaker(request: HttpRequest, sample_id: UUID) -> HttpResponse:
    sample = access.sample_to_correct(request, sample_id)
    named, is_signed = speakers.speakers_of(sample), sample.sign_offs.exists()
    form = sample_forms.SpeakerForm(submitted(request), speakers=named)
    if form.is_valid():
        speakers.swap_patient(sample, form.cleaned_data["code"], by=clinician(request))
        return redirect(sample)
    context = {"form": form, "speakers": named, "is_signed": is_signed}
    return _page(request, "records/speaker.html", sample, **context)


def _refused(request: HttpRequest, refusal: InputError) -> HttpResponse:
    """Back to the form, as the sample is now."""
    messages.error(request, str(refusal))
    return redirect(request.path)


def _page(request: HttpRequest, template: str, sample: Sample, **context: object) -> HttpResponse:
    return render(request, template, sample_context(sample) | context)

"""The results page, for whichever version of a sample it shows."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ml.audio.playback import PEAK_MAX, PEAKS_PER_SECOND
from ml.types import Analysis, Speaker
from webapp.analysis.results import result_of
from webapp.analysis.transcript import lines_of
from webapp.recordings.models import Sample, Task
from webapp.review.current import Current
from webapp.review.forms import RaterForm
from webapp.review.standing import ReviewStatus, working_review
from webapp.review.voices import question_of


def sample_context(sample: Sample) -> dict[str, object]:
    return {
        "sample": sample,
        "job": sample.job,
        "session": sample.session,
        "patient": sample.session.patient,
        "peaks_per_second": PEAKS_PER_SECOND,
        "peak_max": PEAK_MAX,
    }


def results_page(
    request: HttpRequest, sample: Sample, current: Current, *, is_superseded: bool = False
) -> HttpResponse:
    analysis, confirmed = current.analysis, current.voices_confirmed
    context = sample_context(sample) | {
        "current": current,
        "analysis": analysis,
        "draft": current.draft,
        "sign_off": current.sign_off,
        "is_superseded": is_superseded,
        "result": result_of(analysis, current.measures, sample.session, voices_confirmed=confirmed),
        "lines": lines_of(analysis),
        "may_hide_a_voice": _may_hide_a_voice(sample, analysis),
        "question": None if confirmed else question_of(analysis),
        "versions": sample.sign_offs.defer("document"),
        "second_ratings": sample.reviews.exclude(rater=None).select_related("rater", "rates"),
        "rater_form": RaterForm(sample=sample),
        **_other_drafts(sample, current),
    }
    return render(request, "analysis/results.html", context)


def _other_drafts(sample: Sample, current: Current) -> dict[str, object]:
    working = None if current.status == ReviewStatus.DRAFT else working_review(sample)
    in_use = working.draft_id if working else sample.job.draft_id
    edited = sample.reviews.filter(rater=None, has_changes=True)
    return {
        "has_newer_draft": in_use != sample.job.draft_id,
        "set_aside": [
            each for each in edited if each.draft_id not in (in_use, sample.job.draft_id)
        ],
    }


def _may_hide_a_voice(sample: Sample, analysis: Analysis) -> bool:
    """A conversation in which nobody but the patient was heard."""
    is_conversation = sample.is_recording and sample.task == Task.CONVERSATION
    speakers = {word.speaker for word in analysis.words}
    return is_conversation and sample.people != 1 and speakers == {Speaker.PATIENT}

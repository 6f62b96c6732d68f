"""The results page, for whichever version of a sample it shows."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ml.audio.playback import PEAK_MAX, PEAKS_PER_SECOND
from webapp.accounts.access import clinician
from webapp.accounts.models import User
from webapp.analysis.results import figures_of
from webapp.analysis.transcript import lines_of
from webapp.recordings.models import Sample
from webapp.review import countersigning
from webapp.review.forms import RaterForm
from webapp.review.models import SignOff
from webapp.review.ratings import has_sound
from webapp.review.result import SampleResult
from webapp.review.status import ReviewStatus, working_review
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
    request: HttpRequest, current: SampleResult, *, is_superseded: bool = False
) -> HttpResponse:
    sample, analysis = current.sample, current.analysis
    context = sample_context(sample) | {
        "current": current,
        "analysis": analysis,
        "draft": current.draft,
        "sign_off": current.sign_off,
        "is_superseded": is_superseded,
        "countersign_request": countersigning.latest(sample),
        "result": figures_of(current.counted, current.severity),
        "lines": lines_of(analysis, current.counted.breakdown),
        "question": None if current.voices_confirmed else question_of(analysis),
        "versions": sample.sign_offs.defer(*SignOff.LARGE_FIELDS),
        **(_second_ratings(sample, clinician(request)) if current.sign_off else {}),
        **_other_drafts(sample, current),
    }
    return render(request, "analysis/results.html", context)


def _second_ratings(sample: Sample, viewer: User) -> dict[str, object]:
    asked = sample.reviews.filter(for_calibration=False).exclude(rater=None)
    return {
        "second_ratings": asked.select_related("rater", "rates"),
        "rater_form": RaterForm(sample=sample, asker=viewer) if has_sound(sample) else None,
    }


def _other_drafts(sample: Sample, current: SampleResult) -> dict[str, object]:
    working = None if current.status == ReviewStatus.DRAFT else working_review(sample)
    in_use = working.draft_id if working else sample.job.draft_id
    edited = sample.reviews.filter(rater=None, has_changes=True)
    return {
        "has_newer_draft": in_use != sample.job.draft_id,
        "set_aside": [
            each for each in edited if each.draft_id not in (in_use, sample.job.draft_id)
        ],
    }

"""The picture that plays beside a draft: the original, or a copy once that is made."""

from dataclasses import asdict, dataclass

from django.http import Http404, HttpRequest, HttpResponseBase

from ml.video.picture import NEEDS_COPY
from webapp.analysis.models import Draft
from webapp.core.ranges import ranged_response
from webapp.jobs.models import Status
from webapp.recordings.models import Sample
from webapp.video import copies

MAKING = "The picture is being made ready to play."


@dataclass(frozen=True, slots=True)
class VideoState:
    is_ready: bool = False
    is_coming: bool = False
    # Goes in the address, or a browser would play again what it had fetched before.
    version: int = 0
    # Whether asking for a copy could bring anything new.
    may_ask: bool = False
    note: str = "This browser cannot show this video’s picture. Its sound still plays."

    def as_data(self) -> dict[str, object]:
        return asdict(self)


def state_of(sample: Sample, draft: Draft) -> VideoState:
    job = copies.job_of(sample)
    if job is None:
        return VideoState(is_ready=draft.video_type != NEEDS_COPY, may_ask=True)
    if job.status == Status.DONE:
        return VideoState(is_ready=True, version=job.attempt, may_ask=not job.must_encode)
    if job.has_ended:
        return VideoState(may_ask=True, note=f"The picture could not be made ready. {job.failure}")
    percent = round(100 * job.share_done) if job.status == Status.RUNNING else 0
    how_far = f"{percent}% done." if percent else "It is waiting its turn."
    return VideoState(is_coming=True, note=f"{MAKING} {how_far} The sound plays already.")


def response(request: HttpRequest, sample: Sample, draft: Draft) -> HttpResponseBase:
    if not (draft.video_type and sample.original and state_of(sample, draft).is_ready):
        raise Http404
    if job := copies.job_of(sample):
        return ranged_response(request, job.copy, job.copy_type)
    return ranged_response(request, sample.original, draft.video_type)

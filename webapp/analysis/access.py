"""A draft, and its audio, may be seen by those who may see its sample."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from webapp.analysis.models import Draft
from webapp.recordings.access import sample


def draft_with_audio(request: HttpRequest, sample_id: UUID) -> Draft:
    drafts = Draft.objects.exclude(playback="").defer("document", "peaks")
    return get_object_or_404(drafts, pk=sample(request, sample_id).job.draft_id)


def draft_with_video(request: HttpRequest, sample_id: UUID) -> Draft:
    drafts = Draft.objects.exclude(video_type="").exclude(sample__original="")
    return get_object_or_404(
        drafts.defer("document", "peaks"), pk=sample(request, sample_id).job.draft_id
    )

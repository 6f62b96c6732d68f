"""A video's draft, with made-up words and the film's own sound."""

from django.core.files.base import ContentFile

from ml.audio.decode import decode
from ml.audio.playback import peaks, write_playback
from ml.video.picture import NEEDS_COPY
from tests.clinic import make_draft, speech
from webapp.analysis import drafts
from webapp.jobs import lifecycle
from webapp.jobs.models import Queue
from webapp.recordings.models import Sample
from webapp.review.reanalysis import analyse_again


def make_film_draft(session, film, video_type=NEEDS_COPY):
    sample = make_draft(session, speech(12), seconds=4)
    sample.original.save("film", ContentFile(film.read_bytes()))
    analyse_again(sample)
    playback = film.with_name("playback.wav")
    recording = decode(film)
    write_playback(recording, playback)
    claim = lifecycle.claim_next(Queue.RECORDING, "test")
    drafts.store(claim, sample, speech(12), playback, bytes(peaks(recording)), video_type)
    return Sample.objects.get(pk=sample.pk)

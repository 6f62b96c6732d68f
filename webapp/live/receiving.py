"""Takes a recording's sound as it comes, and makes a sample of it at the end."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from ml.audio.container import MAX_BYTES
from ml.audio.probe import probe
from ml.types import InputError
from webapp.accounts.models import User
from webapp.analysis.models import Job
from webapp.core import files
from webapp.jobs import lifecycle
from webapp.jobs.models import Source
from webapp.live import following
from webapp.live.models import Chunk, LiveRecording
from webapp.patients.consent import check_may_record
from webapp.patients.models import Patient, PatientSession
from webapp.privacy.erasure import empty_journal
from webapp.recordings.models import Place, Sample
from webapp.recordings.services import session_on, storing

# As long as a browser keeps what it has not sent.
ABANDONED_AFTER = timedelta(days=7)

ENDED = "This recording was ended on another page, so the sound since then was not added to it."
OTHER_TAKE = "This recording was begun on another page, so this sound was not added to it."
STILL_LIVE = "This is still being recorded on another page. Press Stop there."
TOO_LARGE = "The recording has reached the limit of its size."
# What browsers record in, by how it begins. Safari's MP4 has no fixed first bytes.
SUFFIXES = {b"\x1aE\xdf\xa3": ".webm", b"OggS": ".ogg"}


@dataclass(frozen=True, slots=True)
class Delivery:
    """What a page sends: some sound, and all else that it knows so far."""

    key: str
    offset: int
    sound: bytes
    length_ms: int
    activity_name: str
    taps: list[list[int]]
    is_live: bool


def begin(
    patient: Patient, session: PatientSession | None, activity_name: str, *, by: User
) -> LiveRecording:
    check_may_record(patient)
    return patient.live_recordings.create(
        session=session, date=timezone.localdate(), clinician=by, activity_name=activity_name
    )


@transaction.atomic
def receive(recording: LiveRecording, delivery: Delivery) -> None:
    """Sound that the server has is passed over, and sound after a gap is dropped."""
    _lock(recording)
    if recording.key not in ("", delivery.key):
        raise InputError(OTHER_TAKE)
    has_gap = delivery.offset > recording.received
    new = b"" if has_gap else delivery.sound[recording.received - delivery.offset :]
    if recording.patient is None:
        if new or delivery.is_live:
            raise InputError(ENDED)
        return
    check_may_record(recording.patient)
    if recording.received + len(new) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    if new:
        Chunk.objects.create(recording=recording, offset=recording.received, content=new)
        recording.key, recording.received = delivery.key, recording.received + len(new)
    # A request that was given up can arrive after a later one.
    if delivery.length_ms >= recording.length_ms:
        recording.length_ms, recording.taps = delivery.length_ms, delivery.taps
        recording.activity_name = delivery.activity_name
    recording.live_at = timezone.now() if delivery.is_live else None
    recording.save()
    if new and delivery.is_live:
        following.catch_up(recording)


@transaction.atomic
def finish(recording: LiveRecording) -> Sample:
    """Keep what has arrived as a sample, and queue its draft. A second call finds that sample."""
    patient = _lock(recording)
    if patient is None:
        return Sample.everything.get(pk=recording.pk)
    check_may_record(patient)
    if recording.is_live:
        raise InputError(STILL_LIVE)
    with files.joined(sound_of(recording)) as path, path.open("rb") as joined:
        length_ms = probe(path).duration_ms
        sample = _sample_of(recording, patient)
        with storing(sample, File(joined)):
            sample.save()
            left_ms = max(0, length_ms - following.stop(recording))
            lifecycle.start(Job(sample=sample, length_ms=left_ms))
    recording.chunks.all().delete()
    recording.sample, recording.patient, recording.session = sample, None, None
    recording.save()
    return sample


@transaction.atomic
def discard(recording: LiveRecording) -> None:
    if _lock(recording) is None:
        raise InputError("This recording has become a sample meanwhile, so it was not discarded.")
    if recording.is_live:
        raise InputError(STILL_LIVE)
    recording.delete()
    transaction.on_commit(empty_journal)


def settle_abandoned() -> None:
    """As a sample, it comes under the clinic's retention rules and is on somebody's list."""
    old = LiveRecording.unfinished().filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    for recording in old.select_related("clinician__clinic"):
        try:
            with timezone.override(recording.clinician.clinic.time_zone):
                finish(recording)
        except InputError:
            if not recording.is_live:
                discard(recording)


def sound_of(recording: LiveRecording) -> Iterator[bytes]:
    return map(bytes, recording.chunks.values_list("content", flat=True).iterator())


def file_name_of(recording: LiveRecording) -> str:
    first = recording.chunks.first()
    suffix = SUFFIXES.get(bytes(first.content[:4]) if first else b"", ".mp4")
    return f"Recorded at {timezone.localtime(recording.created_at):%H.%M}{suffix}"


def _lock(recording: LiveRecording) -> Patient | None:
    """Reads it afresh. It has no patient of its own once it has become a sample."""
    recording.refresh_from_db(from_queryset=LiveRecording.objects.select_for_update())
    return recording.patient


def _sample_of(recording: LiveRecording, patient: Patient) -> Sample:
    begun_in = recording.session_id
    chosen = patient.sessions.filter(pk=begun_in).first() if begun_in else None
    passage = recording.activity.passage
    return Sample(
        pk=recording.pk,
        session=chosen or session_on(recording.date, patient, recording.clinician),
        task=recording.activity.task,
        place=Place.CLINIC,
        source=Source.RECORDING,
        original_name=file_name_of(recording),
        passage_title=passage.title if passage else "",
        passage_text=passage.text if passage else "",
        added_by=recording.clinician,
    )

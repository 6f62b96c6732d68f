"""Drafting while the patient talks: when the worker is asked to catch up, and what it found."""

from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from ml.measures import measure, pack, unpack
from ml.types import Analysis
from webapp.jobs import lifecycle
from webapp.jobs.models import Status
from webapp.live.models import LiveJob, LiveRecording

# Less than this may not decode.
SHORTEST_MS = 2_000
# Each draft reads all the sound again, and its kept passes grow. The rest waits for Stop.
LONGEST_MS = 30 * 60_000
# The worker rests twice as long as it worked, within these limits. The longer that it rests, the
# more is left after Stop. The shorter, the likelier that Stop has to wait for it.
REST_RATIO = 2
LEAST_REST, MOST_REST = timedelta(seconds=3), timedelta(seconds=12)
AFTER_FAILURE = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class CountSoFar:
    """Of the voice taken as the patient, in the first `drafted_ms`."""

    drafted_ms: int
    syllables: int
    percent_ss: float | None
    percent_ss_by_taps: float | None


def catch_up(recording: LiveRecording) -> None:
    """Queue a draft of the sound so far, if one is due. The caller holds the recording's lock."""
    if not SHORTEST_MS <= recording.length_ms <= LONGEST_MS:
        return
    now, job = timezone.now(), LiveJob.objects.filter(recording=recording).first()
    if job is None:
        lifecycle.start(LiveJob(recording=recording, due_at=now + AFTER_FAILURE))
    elif job.has_ended and job.due_at <= now:
        LiveJob.objects.filter(pk=job.pk).update(due_at=now + AFTER_FAILURE)
        lifecycle.restart(job, [Status(job.status)])


def stop(recording: LiveRecording) -> int:
    """How much has been drafted. A running draft goes on, as cancelling would unload the models."""
    jobs = LiveJob.objects.filter(recording=recording)
    jobs.filter(status=Status.QUEUED).update(status=Status.CANCELLED)
    return jobs.values_list("drafted_ms", flat=True).first() or 0


def store(claim: lifecycle.Claim, analysis: Analysis, took: timedelta) -> None:
    found = {
        "drafted_ms": analysis.duration_ms,
        "sums": pack(measure(analysis)),
        "due_at": timezone.now() + rest_after(took),
    }
    lifecycle.finish(claim, lambda: LiveJob.objects.filter(pk=claim.job_id).update(**found))


def rest_after(took: timedelta) -> timedelta:
    return min(MOST_REST, max(LEAST_REST, REST_RATIO * took))


def count_so_far(recording: LiveRecording) -> CountSoFar | None:
    job = LiveJob.objects.filter(recording=recording).first()
    if job is None or job.sums is None:
        return None
    rule = recording.clinician.clinic.count_word_repetitions
    measures = unpack(job.sums, count_word_repetitions=rule)
    syllables, taps = measures.syllables, sum(down < job.drafted_ms for down, _ in recording.taps)
    by_taps = 100 * min(taps, syllables) / syllables if taps and syllables else None
    return CountSoFar(job.drafted_ms, syllables, measures.percent_ss, by_taps)

"""What a family's answers, recordings and ratings do."""

from datetime import date
from pathlib import Path
from typing import Any
from uuid import uuid5

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from ml.types import InputError
from webapp.analysis import adding
from webapp.history.models import SeverityRating
from webapp.jobs.models import Source
from webapp.patients.models import Patient, PatientSession
from webapp.patients.services import save_patient
from webapp.portal.models import Upload
from webapp.portal.sound import listen
from webapp.recordings import services as recordings
from webapp.recordings.models import Sample
from webapp.triage import casework, factors
from webapp.triage.activities import Activity
from webapp.triage.models import ACCEPTING, FamilyLink, Referral, ReferralEvent, Submission
from webapp.triage.questions import STEPS

PATIENT_FIELDS = ("name", "birth_date", "languages")
SENT_BEFORE = "We already have this one, thank you. There is no need to send it again."


def answers_to(referral: Referral, step: str) -> dict[str, Any]:
    return {name: getattr(_holder(referral, name), name) for name in STEPS[step].base_fields}


@transaction.atomic
def answer(referral: Referral, step: str, answers: dict[str, Any]) -> None:
    referral = casework.locked(referral)
    if not referral.patient.is_provisional:
        # It was accepted meanwhile, and a family's link never rewrites a patient's record.
        return
    for name, value in answers.items():
        setattr(_holder(referral, name), name, value)
    save_patient(referral.patient)
    referral.answered = list(dict.fromkeys([*referral.answered, step]))
    was_flagged, referral.is_flagged = referral.is_flagged, bool(factors.urgent_flags(referral))
    if referral.is_flagged != was_flagged:
        what = "Reported an urgent sign" if referral.is_flagged else "Took back an urgent sign"
        ReferralEvent.objects.create(referral=referral, what=what)
    # An urgent sign reaches the team even if the family stops here.
    if referral.is_flagged or set(STEPS) <= set(referral.answered):
        _bring_to_notice(referral)
    referral.save()


def accept_recording(link: FamilyLink, activity: Activity, upload: Upload, path: Path) -> None:
    """Even a silent one is kept: what a level meter takes for silence may be a quiet child."""
    if Submission.objects.filter(pk=upload.pk).exists():
        return
    sample = Sample(
        pk=upload.pk,
        task=activity.task,
        source=Source.RECORDING,
        original_name=f"From home: {activity.title}",
    )
    if activity.passage:
        sample.passage_title, sample.passage_text = activity.passage.title, activity.passage.text
    with path.open("rb") as file:
        sample.sha256 = recordings.checksum_of(File(file))
        # A second copy would be counted twice when the session is pooled.
        if Sample.objects.filter(session__patient=link.patient, sha256=sample.sha256).exists():
            raise InputError(SENT_BEFORE)
        sound = listen(path)
        submission = Submission(
            pk=upload.pk,
            link=link,
            activity=activity.slug,
            duration_ms=sound.duration_ms,
            audible_ms=sound.audible_ms,
        )
        with recordings.storing(sample, File(file)):
            _file(sample, submission)


def _file(sample: Sample, submission: Submission) -> None:
    link = submission.link
    referral = casework.locked(link.referral) if link.referral else None
    # The referral may have been accepted, and its patient merged, while the file was stored.
    link.refresh_from_db(fields=["patient", "clinician"])
    sample.session = _todays_session(link)
    adding.queue(sample)
    submission.sample = sample
    submission.save()
    if referral:
        ReferralEvent.objects.create(referral=referral, what="Sent a recording")
        _bring_to_notice(referral)
        referral.save()


@transaction.atomic
def finish(link: FamilyLink) -> None:
    unfinished = FamilyLink.objects.filter(pk=link.pk, finished_at=None)
    if unfinished.update(finished_at=timezone.now()) and link.referral:
        ReferralEvent.objects.create(referral=link.referral, what="Finished sending")


def rate(link: FamilyLink, date: date, value: int, comment: str) -> None:
    """A link gives one rating a day, so a second corrects the first."""
    SeverityRating.everything.update_or_create(
        pk=uuid5(link.pk, date.isoformat()),
        defaults={
            "patient": link.patient,
            "date": date,
            "rater": link.rater,
            "scale": link.scale,
            "value": value,
            "comment": comment,
            "deleted_at": None,
            "deleted_by": None,
        },
    )


def has_rated(link: FamilyLink, day: date) -> bool:
    return SeverityRating.objects.filter(pk=uuid5(link.pk, day.isoformat())).exists()


def _holder(referral: Referral, field: str) -> Referral | Patient:
    return referral.patient if field in PATIENT_FIELDS else referral


def _bring_to_notice(referral: Referral) -> None:
    """What comes after a decision not to assess puts the referral back in the queue."""
    now = timezone.now()
    referral.received_at = referral.received_at or now
    if referral.decision in ACCEPTING or referral.is_waiting:
        return
    if referral.decision:
        casework.clear_decision(referral)
        ReferralEvent.objects.create(referral=referral, what="Reopened it, by sending more")
    referral.waiting_since = now


def _todays_session(link: FamilyLink) -> PatientSession:
    today = timezone.localdate()
    sessions = PatientSession.objects.filter(patient=link.patient, date=today)
    return sessions.filter(samples__submission__isnull=False).first() or sessions.create(
        patient=link.patient, date=today, clinician=link.clinician
    )

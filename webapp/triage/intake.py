"""What a family's answers, recordings and ratings do."""

from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ml.types import InputError
from webapp.analysis import adding
from webapp.jobs.models import Source
from webapp.patients.models import Patient, PatientSession
from webapp.patients.services import save_patient
from webapp.portal.models import Upload
from webapp.portal.sound import listen
from webapp.recordings import services as recordings
from webapp.recordings.models import Place, Sample
from webapp.triage import alerts, casework, factors
from webapp.triage.activities import Activity
from webapp.triage.models import ACCEPTING, FamilyLink, Referral, ReferralEvent, Submission
from webapp.triage.questions import STEPS

PATIENT_FIELDS = {"name": "Name", "birth_date": "Date of birth", "languages": "Languages"}
SENT_BEFORE = "We already have this one, thank you. There is no need to send it again."


def answers_to(referral: Referral, names: list[str]) -> dict[str, Any]:
    """Once the speaker is a patient, the record is the clinic's, and no link reads it."""
    return {
        name: getattr(_holder(referral, name), name)
        for name in names
        if not _is_clinics(referral, name)
    }


@transaction.atomic
def answer(referral: Referral, step: str, answers: dict[str, Any]) -> None:
    """Every answer is kept, and one that comes after a decision goes back to a person."""
    referral = casework.locked(referral)
    new = {k: v for k, v in answers.items() if v != getattr(_holder(referral, k), k)}
    if "email" in new and referral.email:
        _note(referral, "Replaced the email address", f"It was {referral.email}.")
    if disputed := {k: v for k, v in new.items() if _is_clinics(referral, k)}:
        _note(referral, "Gave details that differ from the patient’s record", _listed(disputed))
    for name in new.keys() - disputed.keys():
        setattr(_holder(referral, name), name, new[name])
    if referral.patient.is_provisional:
        save_patient(referral.patient)
    if new.get("remarks"):
        alerts.note_remarks(referral)
    referral.answered = list(dict.fromkeys([*referral.answered, step]))
    was_flagged, referral.is_flagged = referral.is_flagged, bool(factors.urgent_flags(referral))
    if referral.is_flagged != was_flagged:
        _note(referral, f"{'Reported' if referral.is_flagged else 'Took back'} an urgent sign")
    if referral.decision:
        if new:
            _bring_to_notice(referral)
    # An urgent sign reaches the team even if the family stops here.
    elif referral.is_flagged or set(STEPS) <= set(referral.answered):
        _bring_to_notice(referral)
    referral.save()


def kept_samples(link: FamilyLink) -> QuerySet[Sample]:
    """Not those that the clinic has deleted, voided or moved to someone else."""
    return Sample.objects.filter(session__patient=link.patient)


def accept_recording(link: FamilyLink, activity: Activity, upload: Upload, path: Path) -> None:
    """Even a silent one is kept: what a level meter takes for silence may be a quiet child."""
    if Submission.objects.filter(pk=upload.pk).exists():
        return
    sample = Sample(
        pk=upload.pk,
        task=activity.task,
        place=Place.HOME,
        people=activity.people,
        source=Source.RECORDING,
        original_name=f"From home: {activity.title}",
    )
    if activity.passage:
        sample.passage_title, sample.passage_text = activity.passage.title, activity.passage.text
    with path.open("rb") as file:
        sample.sha256 = recordings.checksum_of(File(file))
        # A second copy would be counted twice when the session is pooled.
        if kept_samples(link).filter(sha256=sample.sha256).exists():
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
        _note(referral, "Sent a recording")
        # An accepted patient's samples are on their clinician's list already.
        if referral.decision not in ACCEPTING:
            _bring_to_notice(referral)
            referral.save()


@transaction.atomic
def finish(link: FamilyLink, *, leaves_unsent: bool) -> None:
    unfinished = FamilyLink.objects.filter(pk=link.pk, finished_at=None)
    if unfinished.update(finished_at=timezone.now()) and link.referral:
        left = ", with a recording left unsent" if leaves_unsent else ""
        _note(link.referral, f"Finished sending{left}")


def _holder(referral: Referral, field: str) -> Referral | Patient:
    return referral.patient if field in PATIENT_FIELDS else referral


def _is_clinics(referral: Referral, field: str) -> bool:
    return field in PATIENT_FIELDS and not referral.patient.is_provisional


def _listed(details: dict[str, Any]) -> str:
    return "\n".join(
        f"{PATIENT_FIELDS[name]}: {', '.join(value) if isinstance(value, list) else value}"
        for name, value in details.items()
    )


def _note(referral: Referral, what: str, text: str = "") -> None:
    ReferralEvent.objects.create(referral=referral, what=what, text=text)


def _bring_to_notice(referral: Referral) -> None:
    """Puts it in the queue. A decision to assess stands meanwhile, and any other is undone."""
    now = timezone.now()
    referral.received_at = referral.received_at or now
    if referral.is_waiting:
        return
    if referral.decision in ACCEPTING:
        _note(referral, "Answered more after the decision")
    elif referral.decision:
        casework.clear_decision(referral)
        _note(referral, "Reopened it, by sending more")
    referral.waiting_since = now


def _todays_session(link: FamilyLink) -> PatientSession:
    today = timezone.localdate()
    sessions = PatientSession.objects.filter(patient=link.patient, date=today)
    return sessions.filter(samples__submission__isnull=False).first() or sessions.create(
        patient=link.patient, date=today, clinician=link.patient.clinician or link.clinician
    )

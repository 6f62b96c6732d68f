"""What fills a made-up clinic's other lists."""

from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from ml.grading import grades_json
from ml.grading.language.scale import cefr
from ml.grading.types import Grade, Level
from webapp.accounts.models import User
from webapp.audit.models import AuditEntry, Means
from webapp.audit.rules import Action
from webapp.benchmarks.pages.clinic import BATCH
from webapp.history.models import ChartNote
from webapp.jobs.models import Status
from webapp.learners.models import Candidate, GradingJob, LearnerSettings, Sitting
from webapp.patients.models import ConsentSource, Patient, PatientConsent, Use
from webapp.recordings.models import Sample

GROUP = "Made-up group"


def add_consents(patients: list[Patient]) -> None:
    consents = [
        PatientConsent(person=patient, use=use, is_given=True, source=ConsentSource.TEAM)
        for patient in patients
        for use in (Use.RESEARCH, Use.TRAINING)
    ]
    PatientConsent.objects.bulk_create(consents, BATCH)


def add_deleted_notes(patients: list[Patient], by: User) -> None:
    now = timezone.now()
    notes = [
        ChartNote(patient=each, date=now.date(), added_by=by, deleted_at=now, deleted_by=by)
        for each in patients
    ]
    ChartNote.objects.bulk_create(notes, BATCH)


def add_candidates(count: int, by: User) -> None:
    LearnerSettings.objects.create(clinic=by.clinic, is_on=True)
    candidates = [
        Candidate(clinic=by.clinic, name=name, search_text=name, group=GROUP)
        for name in (uuid4().hex for _ in range(count))
    ]
    Candidate.objects.bulk_create(candidates, BATCH)
    grade = grades_json.grade_to_dict(Grade(Level(5.0, 0.6, cefr(5.0)), words=240))
    sittings = [
        Sitting(candidate=each, title="Made-up", added_by=by, document=grade, is_referred=n % 2 > 0)
        for n, each in enumerate(candidates)
    ]
    Sitting.objects.bulk_create(sittings, BATCH)
    done = {"status": Status.DONE, "queued_at": timezone.now()}
    GradingJob.objects.bulk_create([GradingJob(sitting=each, **done) for each in sittings], BATCH)


def add_audit_trail(by: User, lines_a_sample: int = 1) -> None:
    """It goes back an hour for each batch, so that little of it is recent."""
    shared = {"clinic": by.clinic, "by": by, "means": Means.PAGE, "action": Action.VIEWED}
    samples = Sample.objects.filter(session__patient__clinic=by.clinic)
    about = list(samples.values_list("session__patient", flat=True)) * lines_a_sample
    for hours, start in enumerate(range(0, len(about), BATCH), 1):
        entries = AuditEntry.objects.bulk_create(
            AuditEntry(what="a result", person_id=patient, **shared)
            for patient in about[start : start + BATCH]
        )
        batch = AuditEntry.objects.filter(pk__range=(entries[0].pk, entries[-1].pk))
        batch.update(at=timezone.now() - timedelta(hours=hours))

"""The made-up clinic of `bench scale`, with something in every other list and export."""

from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from ml.grading import grades_json
from ml.grading.language.scale import cefr
from ml.grading.types import Grade, Level
from webapp.accounts.models import Role, User
from webapp.audit.models import AuditEntry, Means
from webapp.audit.rules import Action
from webapp.benchmarks.pages.clinic import BATCH, MadeUp, Size, make_clinic
from webapp.benchmarks.review.samples import clinician_of, made_up_draft, make_sample
from webapp.history.models import ChartNote
from webapp.jobs.models import Status
from webapp.learners.models import Candidate, GradingJob, LearnerSettings, Sitting
from webapp.patients.models import ConsentSource, Patient, PatientConsent, PatientSession, Use
from webapp.recordings.models import Sample
from webapp.review import signing

GROUP = "Made-up group"
# The training export reads only these, since sound for every sample would fill a disk.
RECORDINGS_WITH_SOUND = 2


def make_full_clinic(size: Size) -> MadeUp:
    """Its first member is an admin."""
    made_up = make_clinic(size)
    admin = made_up.members[0]
    with transaction.atomic():
        admin.role = Role.ADMIN
        admin.save()
        patients = list(admin.clinic.patients.filter(is_provisional=False))
        _add_consents(patients)
        _add_deleted_notes(patients, admin)
        _add_candidates(size.patients, admin)
        _add_audit_trail(admin)
    _add_recordings(made_up.longest_history.sessions.all()[0])
    return made_up


def _add_consents(patients: list[Patient]) -> None:
    consents = [
        PatientConsent(person=patient, use=use, is_given=True, source=ConsentSource.TEAM)
        for patient in patients
        for use in (Use.RESEARCH, Use.TRAINING)
    ]
    PatientConsent.objects.bulk_create(consents, BATCH)


def _add_deleted_notes(patients: list[Patient], by: User) -> None:
    now = timezone.now()
    notes = [
        ChartNote(patient=each, date=now.date(), added_by=by, deleted_at=now, deleted_by=by)
        for each in patients
    ]
    ChartNote.objects.bulk_create(notes, BATCH)


def _add_candidates(count: int, by: User) -> None:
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


def _add_audit_trail(by: User) -> None:
    shared = {"clinic": by.clinic, "by": by, "means": Means.PAGE, "action": Action.VIEWED}
    samples = Sample.objects.filter(session__patient__clinic=by.clinic)
    entries = [
        AuditEntry(what="a result", person_id=patient, **shared)
        for patient in samples.values_list("session__patient", flat=True)
    ]
    AuditEntry.objects.bulk_create(entries, BATCH)


def _add_recordings(session: PatientSession) -> None:
    for _ in range(RECORDINGS_WITH_SOUND):
        made = make_sample(session, made_up_draft(minutes=1), reviewed_share=1)
        sample = Sample.objects.get(pk=made.pk)
        review = signing.review_in_hand(sample)
        assert review
        signing.sign_off(sample, by=clinician_of(session), state=signing.state_of(review))

"""A made-up clinic of any size. Its samples have no files, and its drafts are rule-made."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import cycle, product
from typing import Self
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from ml.measures import measure, pack
from ml.types import Analysis
from webapp.accounts.models import Clinic, Role, User
from webapp.analysis.drafts import fields_of
from webapp.analysis.models import Draft, Job
from webapp.benchmarks.pages.therapy import add_therapy
from webapp.benchmarks.review.samples import made_up_draft
from webapp.jobs.models import Source, Status
from webapp.patients.models import CareStatus, Patient, PatientSession, StatusChange, searchable
from webapp.recordings.models import Sample, Task
from webapp.review import signing
from webapp.review.models import Review, SignOff
from webapp.triage.models import FamilyLink, Purpose, Referral, Submission

TASKS = (Task.CONVERSATION, Task.READING)
SESSIONS_A_PATIENT = 5
# Two years of weekly therapy, for one patient.
LONGEST_HISTORY = 100
# One of a clinic's samples in this many is still a draft.
UNSIGNED = 10
# One clinician's 40 patients.
CASELOAD = ["therapy", "waiting", "assessment", "maintenance", "therapy"] * 8
BATCH = 1000
_SYLLABLES = ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "te")


@dataclass(frozen=True, slots=True)
class Size:
    patients: int
    referrals: int
    members: int


@dataclass(frozen=True, slots=True)
class MadeUp:
    members: list[User]
    longest_history: Patient
    usual_history: Patient

    @classmethod
    def of(cls, clinic: Clinic) -> Self:
        patients = clinic.patients.filter(is_provisional=False)
        longest, usual = (patients.get(record_number=number) for number in ("longest", "usual"))
        return cls(list(clinic.members.order_by("created_at")), longest, usual)


@transaction.atomic
def make_clinic(size: Size) -> MadeUp:
    clinic = Clinic.objects.create(name="Benchmark")
    members = [
        User.objects.create_user(
            clinic=clinic,
            role=Role.CLINICIAN,
            email=f"{uuid4().hex}@example.org",
            name=f"Made-up clinician {number}",
            password=None,
        )
        for number in range(size.members)
    ]
    analysis = made_up_draft(minutes=3)
    patients = _patients(clinic, size.patients, is_provisional=False)
    _share_out(patients, members)
    history = min(LONGEST_HISTORY, size.patients)
    visits = [*patients * SESSIONS_A_PATIENT, *[patients[0]] * (history - SESSIONS_A_PATIENT)]
    # No list reads a patient's documents, and 50,000 whole ones would take gigabytes.
    drafts = _drafts(_sessions(visits, members), analysis, Analysis((), ()))
    _sign([draft for number, draft in enumerate(drafts) if number % UNSIGNED])
    referred = _patients(clinic, size.referrals, is_provisional=True)
    _refer(_drafts(_sessions(referred, members), analysis, analysis))
    add_therapy(patients[0], members[0])
    for patient, number in ((patients[0], "longest"), (patients[-1], "usual")):
        Patient.objects.filter(pk=patient.pk).update(record_number=number)
    return MadeUp.of(clinic)


def _patients(clinic: Clinic, count: int, *, is_provisional: bool) -> list[Patient]:
    chance = random.Random(count)
    names = [
        " ".join("".join(chance.choices(_SYLLABLES, k=length)) for length in (2, 3)).title()
        for _ in range(count)
    ]
    patients = [
        Patient(
            clinic=clinic,
            name=name,
            search_text=searchable(name),
            birth_date=date(2015, 1, 1) + timedelta(days=chance.randrange(1800)),
            languages=["English"],
            is_provisional=is_provisional,
        )
        for name in names
    ]
    return Patient.objects.bulk_create(patients, BATCH)


def _share_out(patients: list[Patient], members: list[User]) -> None:
    """The first member leads. Each has a caseload, and the rest were discharged over 5 years."""
    User.objects.filter(pk=members[0].pk).update(is_lead=True)
    chance, today, lines = random.Random(0), timezone.localdate(), []
    for number, patient in enumerate(patients):
        turn, place = divmod(number, len(members))
        patient.clinician = members[place]
        patient.status = CASELOAD[turn] if turn < len(CASELOAD) else CareStatus.DISCHARGED
        since = today - timedelta(chance.randrange(200 if turn < len(CASELOAD) else 5 * 365))
        if patient.status == CareStatus.WAITING:
            patient.waiting_since = since
        elif patient.status != CareStatus.DISCHARGED:
            patient.due_on = today + timedelta(turn % 20 - 2)
        lines.append(StatusChange(patient=patient, status=patient.status, date=since))
    Patient.objects.bulk_update(patients, ["clinician", "status", "waiting_since", "due_on"], 200)
    StatusChange.objects.bulk_create(lines, BATCH)


def _sessions(patients: list[Patient], members: list[User]) -> list[PatientSession]:
    chance, today = random.Random(0), timezone.localdate()
    sessions = [
        PatientSession(patient=patient, clinician=by, date=today - timedelta(chance.randrange(730)))
        for patient, by in zip(patients, cycle(members))
    ]
    return PatientSession.objects.bulk_create(sessions, BATCH)


def _drafts(sessions: list[PatientSession], summed: Analysis, stored: Analysis) -> list[Draft]:
    samples = [
        Sample(
            session=session,
            task=task,
            source=Source.RECORDING,
            people=1,
            added_by=session.clinician,
        )
        for session, task in product(sessions, TASKS)
    ]
    Sample.objects.bulk_create(samples, BATCH)
    result = fields_of(samples[0], stored) | {"sums": pack(measure(summed))}
    drafts = Draft.objects.bulk_create([Draft(sample=each, **result) for each in samples], BATCH)
    done = {"status": Status.DONE, "queued_at": timezone.now()}
    Job.objects.bulk_create([Job(sample=each.sample, draft=each, **done) for each in drafts], BATCH)
    return drafts


def _sign(drafts: list[Draft]) -> None:
    reviews = [
        Review(sample=d.sample, draft=d, is_working=True, sums=d.sums, voices_confirmed=True)
        for d in drafts
    ]
    Review.objects.bulk_create(reviews, BATCH)
    first = reviews[0]
    result = signing.frozen(*signing.to_be_signed(first), first.sample.session)
    sign_offs = [
        SignOff(
            sample=review.sample,
            version=1,
            review=review,
            edit_count=0,
            signed_by_id=review.sample.added_by_id,
            signer_name="Made-up clinician",
            **result | {"sums": review.sums, "age_months": review.sample.session.age_months},
        )
        for review in reviews
    ]
    SignOff.objects.bulk_create(sign_offs, BATCH)
    Sample.everything.filter(pk__in=SignOff.objects.values("sample")).update(was_signed=True)


def _refer(drafts: list[Draft]) -> None:
    now = timezone.now()
    links: dict[Patient, FamilyLink] = {}
    for draft in drafts:
        patient = draft.sample.session.patient
        if patient not in links:
            since = now - timedelta(hours=len(links))
            links[patient] = FamilyLink.objects.create(
                clinic=patient.clinic,
                patient=patient,
                referral=Referral.objects.create(
                    patient=patient, received_at=since, waiting_since=since
                ),
                purpose=Purpose.REFERRAL,
                token_hash=uuid4().hex,
                expires_at=now,
                finished_at=since,
            )
        Submission.objects.create(
            sample=draft.sample, link=links[patient], duration_ms=180_000, audible_ms=150_000
        )

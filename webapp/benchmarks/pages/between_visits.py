"""What a made-up clinic's patients and families have given besides their samples."""

import random
from collections.abc import Iterator
from datetime import timedelta
from itertools import product
from uuid import uuid4

from django.utils import timezone

from webapp.benchmarks.pages.clinic import BATCH
from webapp.history.models import (
    DailyRating,
    Goal,
    GoalRating,
    Rater,
    Scale,
    Score,
    TapCount,
    Topic,
)
from webapp.patients.models import CareStatus, Contact, Patient, PatientSession
from webapp.recordings.models import Task
from webapp.therapy.models import Criteria
from webapp.triage.models import Alert, AlertKind, FamilyLink, Purpose

# For how many days a family has rated. Every other discharged patient's did.
DAYS_RATED = {CareStatus.THERAPY: 90, CareStatus.MAINTENANCE: 120, CareStatus.DISCHARGED: 50}
SHARE_OF_DAYS = 0.8
# One home link in this many has an unread comment, and one has gone quiet.
NEEDS_A_PERSON = 8
COMMENTS_A_LINK = 6
GOALS = 2


def add_care(patients: list[Patient]) -> None:
    """Everyone has a contact. Those who have had therapy have its records, in three programmes."""
    contacts = [Contact(patient=each, name="Made-up", search_text="made-up") for each in patients]
    Contact.objects.bulk_create(contacts, BATCH)
    treated = [each for each in patients if each.status in DAYS_RATED]
    clinic = patients[0].clinic
    for number in range(3):
        programme = clinic.programmes.create(name=f"Made-up programme {number}")
        programme.patients.set(treated[number::3])
    Criteria.objects.create(programme=programme)
    current = [each for each in treated if each.status != CareStatus.DISCHARGED]
    discharged = [each for each in treated if each.status == CareStatus.DISCHARGED]
    DailyRating.objects.bulk_create(_from_home([*current, *discharged[::2]]), BATCH)
    _add_links(current)
    _add_visits_entries([*current, *discharged[1::2]])


def _from_home(patients: list[Patient]) -> Iterator[DailyRating]:
    chance, today = random.Random(0), timezone.localdate()
    for number, patient in enumerate(patients):
        is_over = patient.status == CareStatus.DISCHARGED
        quiet = chance.randrange(700) if is_over else 6 * (number % NEEDS_A_PERSON == 1)
        scales: dict[Topic, str] = {Topic.SEVERITY: Scale.FROM_ZERO}
        if patient.status == CareStatus.THERAPY:
            scales[Topic.PRACTICE] = ""
        for back in range(quiet, quiet + DAYS_RATED[CareStatus(patient.status)]):
            for topic, scale in scales.items() if chance.random() < SHARE_OF_DAYS else ():
                yield DailyRating(
                    patient_id=patient.pk,
                    date=today - timedelta(back),
                    rater=Rater.PARENT.value,
                    topic=topic.value,
                    scale=str(scale),
                    value=chance.randrange(6 if scale else 2),
                )


def _add_links(patients: list[Patient]) -> None:
    now, alerts = timezone.now(), []
    for number, patient in enumerate(patients):
        link = FamilyLink.objects.create(
            clinic=patient.clinic,
            patient=patient,
            clinician=patient.clinician,
            purpose=Purpose.HOME,
            token_hash=uuid4().hex,
            expires_at=now + timedelta(30),
            scale=Scale.FROM_ZERO,
            rater=Rater.PARENT,
            topics=[Topic.SEVERITY, Topic.PRACTICE],
        )
        alerts += [
            Alert(
                patient=patient,
                link=link,
                kind=AlertKind.COMMENT if week or number % 5 else AlertKind.RISE,
                date=now.date() - timedelta(weeks=week),
                text="A made-up comment.",
                read_at=now if week or number % NEEDS_A_PERSON else None,
            )
            for week in range(COMMENTS_A_LINK)
        ]
    Alert.objects.bulk_create(alerts, BATCH)
    links = FamilyLink.objects.filter(clinic=patients[0].clinic, purpose=Purpose.HOME)
    links.update(created_at=now - timedelta(60))


def _add_visits_entries(patients: list[Patient]) -> None:
    """Each visit has the clinician's rating and the goals'. The first and last have more."""
    chance, today = random.Random(0), timezone.localdate()
    scale = patients[0].clinic.questionnaires.create(
        name="Made-up scale", lowest=0, highest=100, higher_is_better=False
    )
    visits: dict[Patient, list[PatientSession]] = {each: [] for each in patients}
    for session in PatientSession.objects.filter(patient__clinic=scale.clinic):
        visits.get(Patient(pk=session.patient_id), []).append(session)
    goals, ratings, steps, scores, taps = [], [], [], [], []
    for patient, sessions in visits.items():
        by = {"added_by_id": patient.clinician_id}
        own = [Goal(patient=patient, date=today, text="Made-up goal", **by) for _ in range(GOALS)]
        goals += own
        steps += [
            GoalRating(goal=goal, session=each, date=each.date, value=chance.randrange(11), **by)
            for goal, each in product(own, sessions)
        ]
        rated = {"patient": patient, "rater": Rater.CLINICIAN, "scale": Scale.FROM_ZERO, **by}
        ratings += [
            DailyRating(session=each, date=each.date, value=chance.randrange(6), **rated)
            for each in sessions
        ]
        for each in (sessions[0], sessions[-1]):
            value = chance.randrange(100)
            scores.append(
                Score(patient=patient, questionnaire=scale, date=each.date, value=value, **by)
            )
            taps.append(
                TapCount(
                    session=each,
                    task=Task.CONVERSATION,
                    syllables=300,
                    stuttered_syllables=chance.randrange(30),
                    duration_ms=120_000,
                    count_word_repetitions=True,
                    counted_by_id=patient.clinician_id,
                )
            )
    Goal.objects.bulk_create(goals, BATCH)
    GoalRating.objects.bulk_create(steps, BATCH)
    DailyRating.objects.bulk_create(ratings, BATCH)
    Score.objects.bulk_create(scores, BATCH)
    TapCount.objects.bulk_create(taps, BATCH)

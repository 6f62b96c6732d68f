"""Builders of made-up clinics, for tests that use the database."""

import tempfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile
from django.test import Client

from ml.audio.decode import decode
from ml.audio.playback import peaks, write_playback
from ml.types import Analysis, Event, Kind, Span, Word
from tests.media import babble, write_media
from webapp.accounts.models import Clinic, Role, User
from webapp.analysis import adding, drafts
from webapp.api import tokens
from webapp.assessment import counts, drafting
from webapp.assessment import signing as assessment_signing
from webapp.assessment.models import Assessment
from webapp.history.models import TapCount
from webapp.jobs import lifecycle
from webapp.jobs.models import Source
from webapp.patients import consent
from webapp.patients.models import Patient, PatientSession, Use
from webapp.patients.services import save_patient
from webapp.recordings.models import Sample
from webapp.review import editing, signing

PASSWORD = "quiet harbour lantern"


@dataclass
class Team:
    clinic: Clinic
    admin: User
    clinician: User
    coordinator: User


def make_team(domain="north.example"):
    clinic = Clinic.objects.create(name=f"Test clinic {domain}")
    members = [
        User.objects.create_user(
            clinic=clinic,
            role=role,
            email=f"{role}@{domain}",
            name=f"Test {role}",
            password=PASSWORD,
        )
        for role in Role.values
    ]
    return Team(clinic, *members)


def make_member(team, word, **marks):
    """One more clinician, such as a student or a supervisor."""
    email = f"{word}@{team.admin.email.split('@')[1]}"
    member = User(
        clinic=team.clinic, role=Role.CLINICIAN, email=email, name=f"Test {word}", **marks
    )
    member.password = team.admin.password
    member.save()
    return member


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def token_of(user, *, may_write=True):
    return tokens.issue(user, name="Test program", may_write=may_write, days=7)


def with_token(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def make_patient(
    team, name="Test Child", *, consents_to_research=False, consents_to_training=False, **fields
):
    fields = {"birth_date": date(2020, 3, 1), "languages": ["English"], **fields}
    patient = save_patient(Patient(clinic=team.clinic, name=name, **fields))
    answers = {Use.RESEARCH: consents_to_research, Use.TRAINING: consents_to_training}
    consent.note_changes(patient, answers, by=team.clinician)
    return patient


def agree_to_exports(patient):
    answers = {Use.RESEARCH: True, Use.TRAINING: True}
    consent.note_changes(patient, answers, by=patient.clinic.members.first())


def agree_to_teaching(patient):
    consent.note_changes(patient, {Use.TEACHING: True}, by=patient.clinic.members.first())


def export_consents(patient):
    """Whether they agree to research use, and to training use."""
    agreed = consent.agreed_uses(patient)
    return Use.RESEARCH in agreed, Use.TRAINING in agreed


def make_session(team, patient=None, **fields):
    fields = {"date": date(2024, 6, 1), "clinician": team.clinician, **fields}
    return PatientSession.objects.create(patient=patient or make_patient(team), **fields)


def make_sample(session, text="I I want the ball", **fields):
    fields = {"task": "conversation", "source": Source.TRANSCRIPT, **fields}
    sample = Sample(session=session, added_by=session.clinician, **fields)
    return adding.add_sample(sample, ContentFile(text.encode()))


def make_draft(session, analysis, *, seconds=0, **fields):
    """A sample whose job has ended with this analysis. With `seconds`, it has audio too."""
    fields = {"people": 1 if seconds else None, **fields}
    sample = make_sample(
        session, source=Source.RECORDING if seconds else Source.TRANSCRIPT, **fields
    )
    claim = lifecycle.claim_next(sample.source, "test")
    assert claim.job_id == sample.job.pk
    if not seconds:
        drafts.store(claim, sample, analysis)
    else:
        with tempfile.TemporaryDirectory() as folder:
            recording = decode(write_media(Path(folder, "in.wav"), babble(seconds)))
            playback = Path(folder, "out.wav")
            write_playback(recording, playback)
            drafts.store(claim, sample, analysis, playback, bytes(peaks(recording)))
    return Sample.objects.get(pk=sample.pk)


def reject_event(sample, number=0, *, by=None):
    """One edit at the review desk."""
    review = signing.review_in_hand(Sample.objects.get(pk=sample.pk))
    event = list(editing.revision_of(review).transcript.marks)[number]
    edit = {"id": uuid4().hex, "action": "change_event", "event": event, "verdict": "rejected"}
    assert not editing.save_edits(review, [edit], by=by or sample.added_by).refused


def confirm_voice(sample, *, by):
    editing.choose_patient(signing.review_in_hand(Sample.objects.get(pk=sample.pk)), 0, by=by)


def sign(sample, *, by=None, level="", narrative="", **fields):
    """With a level or a narrative, the session's assessment is signed too."""
    state = signing.state_of(signing.review_in_hand(Sample.objects.get(pk=sample.pk)))
    signed = signing.sign_off(sample, by=by or sample.added_by, state=state, **fields)
    if level or narrative:
        sign_assessment(sample.session, by=signed.signed_by, level=level, narrative=narrative)
    return signed


def sign_assessment(session, *, by=None, amendment_reason="", **written):
    session = PatientSession.objects.get(pk=session.pk)
    by = by or session.clinician
    assessment, _ = Assessment.objects.update_or_create(session=session, defaults=written)
    report = drafting.report_of(session, assessment, counts.results_of(session, by))
    state = assessment_signing.state_of(session, report)
    return assessment_signing.sign(session, by=by, state=state, amendment_reason=amendment_reason)


def send_to_supervisor(sample, *, by, supervisor, **values):
    state = signing.state_of(signing.review_in_hand(Sample.objects.get(pk=sample.pk)))
    return signing.send_to_supervisor(sample, by=by, supervisor=supervisor, state=state, **values)


def make_tap_count(session, syllables, stuttered, **fields):
    fields = {"task": "conversation", "count_word_repetitions": True, **fields}
    return TapCount.objects.create(
        session=session,
        syllables=syllables,
        stuttered_syllables=stuttered,
        duration_ms=90_000,
        counted_by=session.clinician,
        **fields,
    )


def speech(syllables, *, repeated=0, blocks=0, **fields):
    """One-syllable words of 300 ms each. The first few are said twice, and the last few blocked."""
    words, events = [], []

    def say():
        start = 300 * len(words)
        words.append(Word("cat", span=Span(start, start + 300), utterance=len(words) // 12))

    for number in range(syllables):
        say()
        index, span = len(words) - 1, words[-1].span
        if number < repeated:
            say()
            both = span.cover(words[-1].span)
            events.append(Event(Kind.WORD_REPETITION, index + 1, extra=(index,), span=both))
        elif number >= syllables - blocks:
            events.append(Event(Kind.BLOCK, index, span=span))
    return Analysis(tuple(words), tuple(events), duration_ms=300 * len(words), **fields)

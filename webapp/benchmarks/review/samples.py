"""Rule-made drafts of any length, in a clinic that exists only for the benchmark."""

import random
import tempfile
import wave
from datetime import date
from itertools import cycle
from pathlib import Path
from uuid import uuid4

from django.core.files.base import ContentFile

from ml.audio.decode import SAMPLE_RATE
from ml.audio.playback import PEAK_MAX, PEAKS_PER_SECOND
from ml.counting.voices import with_voices
from ml.editing.transcript import Base
from ml.reading.passages import PASSAGES
from ml.text.lexicon import onset_fragment
from ml.text.spoken import spoken_words
from ml.types import Analysis, Event, Kind, Span, Word
from webapp.accounts.models import Clinic, Role, User
from webapp.analysis import drafts
from webapp.analysis.adding import add_sample
from webapp.jobs import lifecycle
from webapp.jobs.models import Source
from webapp.patients.models import Patient, PatientSession
from webapp.patients.services import save_patient
from webapp.recordings.models import Sample, Task
from webapp.review import editing

# 10,000 tokens an hour, with an event on one word in ten: brisk talk and marked stuttering.
TOKEN_MS = 360
EVENT_SHARE = 0.1
LINE_WORDS = 10
_KINDS = (Kind.SOUND_REPETITION, Kind.WORD_REPETITION, Kind.PROLONGATION, Kind.BLOCK)


def made_up_draft(minutes: int) -> Analysis:
    """A conversation in which every fifth line is another voice's."""
    chance = random.Random(0)
    words: list[Word] = []
    events = []
    texts = cycle(word for passage in PASSAGES for word in spoken_words(passage.text))
    for number, text in enumerate(texts):
        first = len(words)
        if (first + 2) * TOKEN_MS > minutes * 60_000:
            break
        kind = chance.choice(_KINDS) if chance.random() < EVENT_SHARE else None
        earlier = {Kind.SOUND_REPETITION: onset_fragment(text), Kind.WORD_REPETITION: text}
        for token in [earlier[kind], text] if kind in earlier else [text]:
            span = Span(len(words) * TOKEN_MS, (len(words) + 1) * TOKEN_MS)
            words.append(Word(token, span=span, confidence=0.9, utterance=number // LINE_WORDS))
        if kind:
            last, span = len(words) - 1, Span(first * TOKEN_MS, len(words) * TOKEN_MS)
            events.append(Event(kind, last, 1, tuple(range(first, last)), span, chance.random()))
    analysis = Analysis(tuple(words), tuple(events), duration_ms=minutes * 60_000)
    return with_voices(analysis, [word.utterance % 5 == 4 for word in words])


def make_session() -> PatientSession:
    clinic = Clinic.objects.create(name="Benchmark")
    user = User.objects.create_user(
        clinic=clinic, role=Role.ADMIN, email="bench@example.org", name="Benchmark", password=None
    )
    patient = Patient(
        clinic=clinic, name="Made-up patient", birth_date=date(2020, 1, 1), languages=["English"]
    )
    return PatientSession.objects.create(
        patient=save_patient(patient), date=date(2024, 1, 1), clinician=user
    )


def clinician_of(session: PatientSession) -> User:
    return User.objects.get(patient_sessions=session)


def make_sample(session: PatientSession, analysis: Analysis, *, reviewed_share: float) -> Sample:
    """A silent recording with this draft. Its voice is confirmed, and some events are decided."""
    user, seconds = clinician_of(session), (analysis.duration_ms or 0) // 1000
    sample = Sample(session=session, task=Task.CONVERSATION, source=Source.RECORDING, added_by=user)
    add_sample(sample, ContentFile(b""))
    claim = lifecycle.claim_next(Source.RECORDING, "bench")
    assert claim
    peaks = bytes(random.Random(0).choices(range(PEAK_MAX), k=seconds * PEAKS_PER_SECOND))
    with tempfile.TemporaryDirectory() as folder:
        playback = Path(folder, "silence.wav")
        with wave.open(str(playback), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            file.writeframes(bytes(2 * SAMPLE_RATE * seconds))
        drafts.store(claim, sample, analysis, playback, peaks)
    edits: list[dict[str, object]] = [{"action": "choose_patient", "voice": Base(analysis).patient}]
    for number in range(int(reviewed_share * len(analysis.events))):
        verdict = "accepted" if number % 3 else "rejected"
        edits.append({"action": "change_event", "event": f"e{number}", "verdict": verdict})
    review = editing.shared_review(sample, sample.drafts.get().pk)
    editing.save_edits(review, [{"id": uuid4().hex, **edit} for edit in edits], by=user)
    return sample

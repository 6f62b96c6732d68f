"""Whom a training learns from, whom it holds out, and how much of each one's speech it takes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ml.counting.parts import only_part
from ml.formats.training_pair import audible
from ml.types import InputError
from webapp.accounts.models import Clinic
from webapp.core.terms import worded_lazy
from webapp.patients.models import Patient
from webapp.reports.research import pseudonym
from webapp.reports.training import Pair, pairs_of, patients_who_agreed, signed_recordings
from webapp.training.models import TrainingJob

FEWEST_LEARNT, FEWEST_HELD_OUT = 7, 3
FEWEST_PATIENTS = FEWEST_LEARNT + FEWEST_HELD_OUT
FEWEST_STUTTERS = 30
HELD_OUT_SHARE = 0.25
# Training holds all that it learns from in memory.
MOST_LEARNT, MOST_HELD_OUT = 30, 10
MOST_MS_A_PATIENT = 3 * 60 * 1000

TOO_FEW_PATIENTS = worded_lazy(
    "Training needs signed recordings of {} patients who agreed to training use, and the clinic "
    "has {}."
)
TOO_FEW_NEW = worded_lazy(
    "The models in use learnt from nearly all of these patients, so too few are left to compare "
    "fairly on. Go back to the packaged models first, or wait until more patients have agreed."
)
TOO_FEW_STUTTERS = worded_lazy(
    "A fair comparison needs {} stutters in the held-out patients’ signed recordings, and they "
    "have {}. Try again when more samples are signed."
)
TOO_LITTLE_SOUND = worded_lazy(
    "Too few of the patients have a signed recording with timed words whose sound is still stored."
)


@dataclass(frozen=True, slots=True)
class Split:
    learnt: list[Patient]
    held_out: list[Patient]


def split(clinic: Clinic, rival: TrainingJob | None) -> Split:
    """Nobody whom `rival` learnt from is held out. Raises InputError if there are too few."""
    agreed = patients_who_agreed(clinic)
    signed = agreed.filter(pk__in=signed_recordings(agreed).values("session__patient"))
    # In no order that means anything, and the same each time: trying again draws no luckier test.
    patients = sorted(signed, key=lambda patient: pseudonym(patient, "holding out"))
    if len(patients) < FEWEST_PATIENTS:
        raise InputError(TOO_FEW_PATIENTS.format(FEWEST_PATIENTS, len(patients)))
    known = set(rival.used.values_list("sample__session__patient", flat=True)) if rival else set()
    wanted = min(max(FEWEST_HELD_OUT, int(HELD_OUT_SHARE * len(patients))), MOST_HELD_OUT)
    held_out = [patient for patient in patients if patient.pk not in known][:wanted]
    if len(held_out) < FEWEST_HELD_OUT:
        raise InputError(TOO_FEW_NEW)
    learnt = [patient for patient in patients if patient not in held_out]
    return Split(learnt[:MOST_LEARNT], held_out)


def newest_speech(patient: Patient) -> Iterator[Pair]:
    still_agreeing = patients_who_agreed(patient.clinic).filter(pk=patient.pk)
    left_ms = MOST_MS_A_PATIENT
    for pair in pairs_of(signed_recordings(still_agreeing).order_by("-created_at")):
        for span in audible(pair.analysis):
            if span.duration_ms >= left_ms:
                start = only_part(pair.analysis, 0, span.start_ms + left_ms)
                if audible(start):
                    yield replace(pair, analysis=start)
                return
            left_ms -= span.duration_ms
        yield pair


def check_enough(job: TrainingJob) -> None:
    """Of what could in the end be read."""
    if job.learnt_patients < FEWEST_LEARNT or job.held_out_patients < FEWEST_HELD_OUT:
        raise InputError(TOO_LITTLE_SOUND)
    if job.held_out_stutters < FEWEST_STUTTERS:
        raise InputError(TOO_FEW_STUTTERS.format(FEWEST_STUTTERS, job.held_out_stutters))

"""The time from Stop to the draft's page, on a real server with its worker."""

import random
import time
from collections.abc import Sequence
from uuid import uuid4

import numpy as np
import requests
from django.conf import settings
from django.urls import reverse

from ml.audio.decode import SAMPLE_RATE
from ml.listening.presses import Press
from ml.options import ModelSet
from webapp.accounts.models import Clinic, Role, User
from webapp.analysis.models import Job
from webapp.benchmarks.live.sound import as_a_browser_records
from webapp.benchmarks.pages.pages import signed_in
from webapp.benchmarks.server import serving
from webapp.jobs.models import Status
from webapp.live import receiving
from webapp.live.forms import PART_BYTES
from webapp.live.models import LiveJob
from webapp.operations import schema
from webapp.patients.models import Patient
from webapp.patients.services import save_patient

LENGTH_MS = 10 * 60_000
TARGET_SECONDS = 10
CHUNK_MS = 500
# The rest is sent at once, and drafted before this begins. Its length varies, so that Stop does not
# always come at the same point in the worker's round.
REAL_TIME_MS = (25_000, 40_000)
# As static/js/waiting.js asks.
POLL_SECONDS = 1.0


def bench_wait(samples: np.ndarray, taps: Sequence[Press], rounds: int) -> bool:
    """Shorter speech starts again."""
    schema.migrate()
    clinic = Clinic.objects.create(name="Benchmark", model_set=ModelSet.FULL)
    member = User.objects.create_user(
        clinic=clinic,
        role=Role.CLINICIAN,
        email="bench@clinic.example",
        name="Benchmark",
        password=uuid4().hex,
    )
    patient = save_patient(Patient(clinic=clinic, name="Benchmark"))
    sound = as_a_browser_records(np.resize(samples, LENGTH_MS * SAMPLE_RATE // 1000))
    chance, waits = random.Random(0), []
    with serving() as site:
        for _ in range(rounds):
            with requests.Session() as http:
                page = _Page(http, site, member, patient, sound, taps)
                page.talk(chance.randint(*REAL_TIME_MS))
                waits.append(page.stop())
            print(f"Wait after Stop: {waits[-1]:.1f} s", flush=True)
    print(f"The longest of {rounds}: {max(waits):.1f} s (target: {TARGET_SECONDS})")
    return max(waits) <= TARGET_SECONDS


class _Page:
    """Sends what the recorder's page does."""

    def __init__(
        self,
        http: requests.Session,
        site: str,
        member: User,
        patient: Patient,
        sound: bytes,
        taps: Sequence[Press],
    ) -> None:
        self._http, self._site, self._sound, self._taps = http, site, sound, taps
        self._recording = receiving.begin(patient, None, "conversation", by=member)
        self._key, self._received = str(uuid4()), 0
        http.trust_env, name = False, settings.SESSION_COOKIE_NAME
        http.cookies[name] = signed_in(member).cookies[name].value
        http.get(site + self._recording.get_absolute_url()).raise_for_status()
        http.headers["X-CSRFToken"] = str(http.cookies[settings.CSRF_COOKIE_NAME])

    def talk(self, real_time_ms: int) -> None:
        head_ms = LENGTH_MS - real_time_ms
        while self._received < len(self._sound) * head_ms // LENGTH_MS:
            self._send(head_ms, is_live=False)
        self._send(head_ms + CHUNK_MS, is_live=True)
        _await(LiveJob, recording=self._recording)
        began = time.monotonic()
        for length_ms in range(head_ms + 2 * CHUNK_MS, LENGTH_MS, CHUNK_MS):
            time.sleep(max(0, began + (length_ms - head_ms) / 1000 - time.monotonic()))
            self._send(length_ms, is_live=True)

    def stop(self) -> float:
        began = time.monotonic()
        url = self._send(LENGTH_MS, is_live=False, size=len(self._sound))["url"]
        _await(Job, sample=self._recording.pk)
        self._http.get(self._site + url).raise_for_status()
        return time.monotonic() - began

    def _send(self, length_ms: int, **state: int) -> dict:
        end = min(len(self._sound) * length_ms // LENGTH_MS, self._received + PART_BYTES)
        taps = (f"{tap.down_ms}-{tap.up_ms}" for tap in self._taps if tap.down_ms < length_ms)
        fields = {"key": self._key, "offset": self._received, "length_ms": length_ms, **state}
        response = self._http.post(
            self._site + reverse("deliver_sound", args=[self._recording.pk]),
            fields | {"activity": "conversation", "taps": " ".join(taps)},
            files={"sound": self._sound[self._received : end]},
        )
        response.raise_for_status()
        self._received = response.json()["received"]
        return response.json()


def _await(kind: type[Job | LiveJob], **which: object) -> None:
    while not (job := kind.objects.get(**which)).has_ended:
        time.sleep(POLL_SECONDS)
    if job.status != Status.DONE:
        raise SystemExit(f"hearken: the recording could not be drafted. {job.failure}")

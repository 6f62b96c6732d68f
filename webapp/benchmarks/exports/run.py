import logging
import time
from dataclasses import dataclass
from itertools import pairwise

from django.db import connection
from django.test import Client
from django.urls import reverse

from webapp.accounts.models import User
from webapp.api import tokens
from webapp.benchmarks.exports.addresses import addresses_for
from webapp.benchmarks.exports.clinic import make_full_clinic
from webapp.benchmarks.pages.clinic import LONGEST_HISTORY, SESSIONS_A_PATIENT, MadeUp, Size
from webapp.benchmarks.pages.pages import signed_in
from webapp.operations import schema
from webapp.patients.models import Patient
from webapp.recordings.models import Sample

# Every list is longer than the 1,000 terms that SQLite allows an expression.
LARGE = Size(patients=5000, referrals=1100, members=20)
# By default, nginx and most load balancers wait this long for the next byte.
LONGEST_SILENCE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Fetched:
    status: int
    content: bytes
    seconds: float
    longest_silence: float


def measure() -> bool:
    """Prints each figure, and says whether all the targets were met."""
    schema.migrate()
    clinic = make_full_clinic(LARGE)
    if connection.vendor == "postgresql":
        # As it soon would by itself.
        connection.cursor().execute("VACUUM ANALYZE")
    print(f"{Sample.objects.count():,} made-up samples, on {connection.display_name}", flush=True)
    # An address that takes only a post is refused, which is no news.
    logging.getLogger("django.request").setLevel(logging.ERROR)
    client, met = client_of(clinic.members[0]), True
    print(f"{'':<52}{'status':>7}{'seconds':>9}{'silence':>9}{'kB':>9}")
    for address in addresses_for(clinic.members[0]):
        got = fetch(client, address)
        met &= got.status < 500 and got.longest_silence < LONGEST_SILENCE_SECONDS
        if got.status == 200 or got.status >= 500:
            times = f"{got.seconds:>9.2f}{got.longest_silence:>9.2f}"
            print(f"{address:<52}{got.status:>7}{times}{len(got.content) // 1000:>9,}", flush=True)

    few, many = _seconds_a_session(client, clinic)
    met &= many <= few
    print(
        f"{'Every target was met' if met else 'A target was missed'}: no error, no silence of "
        f"{LONGEST_SILENCE_SECONDS} seconds, and no more time a session in a longer record."
    )
    return met


def client_of(admin: User) -> Client:
    client = signed_in(admin)
    token = tokens.issue(admin, name="Benchmark", may_write=False, days=1)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    client.raise_request_exception = False
    return client


def fetch(client: Client, address: str) -> Fetched:
    times, pieces = [time.perf_counter()], []
    answer = client.get(address)
    for piece in answer:
        pieces.append(piece)
        times.append(time.perf_counter())
    times.append(time.perf_counter())
    silence = max(after - before for before, after in pairwise(times))
    return Fetched(answer.status_code, b"".join(pieces), times[-1] - times[0], silence)


def _seconds_a_session(client: Client, clinic: MadeUp) -> tuple[float, float]:
    """In people's exports: of many usual records, and of one as long as all of those."""
    longest = clinic.longest_history
    others = longest.clinic.patients.filter(is_provisional=False).exclude(pk=longest.pk)
    # Nobody is exported twice, since the typesetter remembers its work.
    first, *usual = others[: 1 + LONGEST_HISTORY // SESSIONS_A_PATIENT]
    # This one loads the fonts.
    _export(client, first)
    few = sum(_export(client, patient) for patient in usual) / LONGEST_HISTORY
    many = _export(client, longest) / LONGEST_HISTORY
    print(
        f"A person's export, seconds a session: {few:.3f} with {SESSIONS_A_PATIENT} sessions, "
        f"and {many:.3f} with {LONGEST_HISTORY}."
    )
    return few, many


def _export(client: Client, patient: Patient) -> float:
    got = fetch(client, reverse("export_person", args=[patient.pk]))
    if got.status != 200:
        raise SystemExit(f"hearken: a person's export was answered with {got.status}.")
    return got.seconds

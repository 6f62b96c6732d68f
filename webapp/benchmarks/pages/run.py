import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from statistics import quantiles

from django.core.files import File
from django.db import connection

from ml.demo import DEMO_RECORDING
from ml.types import Stage
from webapp.accounts.models import Clinic
from webapp.analysis.adding import add_sample
from webapp.analysis.models import Job
from webapp.benchmarks.pages import visitors
from webapp.benchmarks.pages.clinic import MadeUp, Size
from webapp.benchmarks.pages.pages import queries_of, visitors_to
from webapp.benchmarks.pages.service import make_service
from webapp.benchmarks.pages.visitors import Waits
from webapp.benchmarks.server import serving
from webapp.history.models import DailyRating
from webapp.jobs.models import UNFINISHED, Source, Status
from webapp.operations import schema
from webapp.recordings.models import Sample, Task
from webapp.service import snapshots

LARGE = Size(patients=5000, referrals=300, members=20)
# Another clinic on the server, whose recordings keep the worker busy.
SMALL = Size(patients=40, referrals=3, members=2)
# Of the samples whose pages are opened.
SAMPLE_MINUTES = 10
ALONE_MS, TOGETHER_MS = 100, 200
ROUNDS_ALONE = 20
# Of those who are limited to a caseload, one with as many unsigned drafts as anyone.
LIMITED = 5
# Each member opens a page this often, which is brisk for somebody who reads them.
PAUSE_SECONDS = 4.0
# Long enough for each of them to open every page.
TOGETHER_SECONDS = 170
# More than a fast machine can analyse while the pages are timed.
RECORDINGS_QUEUED = 300


def fill() -> None:
    schema.migrate()
    make_service(SMALL, sample_minutes=1)
    make_service(LARGE, SAMPLE_MINUTES)


def measure() -> bool:
    """Prints each figure, and says whether all the targets were met."""
    schema.migrate()
    connection.cursor().execute("VACUUM ANALYZE")
    small, large = map(MadeUp.of, Clinic.objects.order_by("created_at"))
    print(
        f"{LARGE.patients:,} made-up patients, {Sample.objects.count():,} samples, "
        f"{DailyRating.objects.count():,} ratings and {LARGE.referrals} open referrals, "
        f"on PostgreSQL {connection.get_database_version()[0]}",
        flush=True,
    )
    # As a worker would have, within the hour.
    snapshots.renew(large.longest_history.clinic)
    team = visitors_to(large)
    lead, limited = team[0], team[LIMITED]
    queries = queries_of(lead)
    with serving() as site:
        visitors.alone(site, lead, rounds=1)
        alone = [visitors.alone(site, each, ROUNDS_ALONE) for each in (lead, limited)]
        with _busy_worker(small):
            together = visitors.together(site, team, TOGETHER_SECONDS, PAUSE_SECONDS)

    print(
        "95th percentiles in ms: alone as a lead, alone when limited to a caseload, and as one of "
        f"{LARGE.members} members who each open a page every {PAUSE_SECONDS:.0f} seconds while a "
        "worker analyses recordings."
    )
    columns = (*alone, together)
    print(f"{'':<34}{'queries':>9}{'lead':>9}{'limited':>9}{'together':>9}")
    for page, made in queries.items():
        print(f"{page:<34}{len(made):>9}{_row(columns, [page])}")
    print("The slowest page of each group, and then all requests taken as one:")
    for group in dict.fromkeys(page.partition(":")[0] for page in queries):
        print(f"{group:<43}{_row(columns, [p for p in queries if p.startswith(f'{group}:')])}")
    pooled = [{"all": list(chain.from_iterable(each.values()))} for each in columns]
    print(f"{'All requests':<43}{_row(pooled, ['all'])}")
    met = max(map(_slowest, alone)) <= ALONE_MS and _slowest(together) <= TOGETHER_MS
    verdict = "Every target was met" if met else "A target was missed"
    print(f"{verdict}: for each page, {ALONE_MS} ms alone and {TOGETHER_MS} ms together.")
    return met


def _row(columns: Sequence[Waits], pages: list[str]) -> str:
    timed = ({page: waits[page] for page in pages if page in waits} for waits in columns)
    return "".join(f"{_slowest(each):>9.0f}" if each else " " * 9 for each in timed)


def _p95(waits: list[float]) -> float:
    return quantiles(waits, n=20, method="inclusive")[-1] if len(waits) > 1 else waits[0]


def _slowest(waits: Waits) -> float:
    return max(map(_p95, waits.values()))


@contextmanager
def _busy_worker(clinic: MadeUp) -> Iterator[None]:
    session = clinic.longest_history.sessions.all()[0]
    for _ in range(RECORDINGS_QUEUED):
        sample = Sample(session=session, task=Task.MONOLOGUE, source=Source.RECORDING)
        sample.added_by = clinic.members[0]
        with DEMO_RECORDING.open("rb") as recording:
            add_sample(sample, File(recording))
    while not Job.objects.filter(stage=Stage.TRANSCRIBING).exists():
        if failed := Job.objects.filter(status=Status.FAILED).first():
            raise SystemExit(f"hearken: the worker could not be kept busy. {failed.failure}")
        time.sleep(1)
    yield
    if not Job.objects.filter(status__in=UNFINISHED).exists():
        raise SystemExit("hearken: the worker ran out of recordings, so the figures do not hold.")

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import quantiles

from django.core.files import File
from django.db import connection

from ml.demo import DEMO_RECORDING
from ml.types import Stage
from webapp.analysis.adding import add_sample
from webapp.analysis.models import Job
from webapp.benchmarks.pages.clinic import MadeUp, Size, make_clinic
from webapp.benchmarks.pages.pages import pages_of, query_counts
from webapp.benchmarks.pages.visitors import Waits, visit
from webapp.benchmarks.server import serving
from webapp.jobs.models import UNFINISHED, Source, Status
from webapp.operations import schema
from webapp.recordings.models import Sample, Task

LARGE = Size(patients=5000, referrals=300, members=20)
# With enough to fill a page of each list, which then makes one more query to count the rest.
SMALL = Size(patients=40, referrals=3, members=1)
TARGET_MS = 200
ROUNDS_ALONE = 40
ROUNDS_TOGETHER = 3
# Each member opens a page this often, which is brisk for somebody who reads them.
PAUSE_SECONDS = 4.0
# More than a fast machine can analyse while the pages are timed.
RECORDINGS_QUEUED = 300


def measure() -> bool:
    """Prints each figure, and says whether all the targets were met."""
    schema.migrate()
    small, large = make_clinic(SMALL), make_clinic(LARGE)
    connection.cursor().execute("VACUUM ANALYZE")
    print(
        f"{LARGE.patients:,} made-up patients, {Sample.objects.count():,} samples and "
        f"{LARGE.referrals} open referrals, on PostgreSQL {connection.get_database_version()[0]}",
        flush=True,
    )
    few, many = query_counts(small), query_counts(large)
    with serving() as site:
        urls = {name: site + path for name, path in pages_of(large).items()}
        visit(large.members[:1], urls, rounds=1, pause_seconds=0)
        alone = visit(large.members[:1], urls, ROUNDS_ALONE, pause_seconds=0)
        with _busy_worker(small):
            together = visit(large.members, urls, ROUNDS_TOGETHER, PAUSE_SECONDS)

    print(f"Queries with {SMALL.patients} and {LARGE.patients:,} patients; 95th percentiles in ms.")
    print(
        f"Together: {LARGE.members} members, each opening a page every {PAUSE_SECONDS:.0f} "
        "seconds, while a worker analyses recordings."
    )
    print(f"{'':<22}{'queries':>10}{'alone':>10}{'together':>10}")
    for page in urls:
        queries = f"{few[page]}, {many[page]}"
        print(f"{page:<22}{queries:>10}{_p95(alone, page):>10.0f}{_p95(together, page):>10.0f}")
    slowest = max(_p95(waits, page) for waits in (alone, together) for page in urls)
    met = slowest <= TARGET_MS and all(many[page] <= few[page] for page in urls)
    verdict = "Every target was met" if met else "A target was missed"
    print(f"{verdict}: no more queries for more patients, and {TARGET_MS} ms.")
    return met


def _p95(waits: Waits, page: str) -> float:
    return quantiles(waits[page], n=20, method="inclusive")[-1]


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

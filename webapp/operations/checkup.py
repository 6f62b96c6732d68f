"""What `hearken doctor` looks at, but for the models. It prints ids, and no patient's data."""

import hashlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.template.defaultfilters import filesizeformat

from ml.audio.container import MAX_BYTES
from webapp.core import files
from webapp.jobs import broker
from webapp.jobs.models import UNFINISHED, Queue, Status, job_models
from webapp.jobs.progress import live_workers
from webapp.operations import disk, readiness, schema
from webapp.operations.inventory import named_files
from webapp.privacy import erased_list

# The largest upload lies on the disk twice while it is being received.
COMFORTABLE_BYTES = 2 * MAX_BYTES


class Condition(StrEnum):
    OK = "ok"
    WARNING = "warning"
    PROBLEM = "PROBLEM"


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Condition
    message: str


def check_database() -> Iterator[Finding]:
    applied, known = schema.applied(), schema.known()
    if reason := readiness.reason_not_to_start():
        yield Finding(Condition.PROBLEM, reason)
    elif not applied:
        advice = "Give the --data-dir and the variables that `hearken serve` has."
        yield Finding(Condition.PROBLEM, f"It holds no server's data. {advice}")
    elif known - applied:
        yield Finding(Condition.PROBLEM, "It is an earlier version's. `hearken serve` upgrades it.")
    elif _is_damaged():
        yield Finding(Condition.PROBLEM, "The file is damaged. Restore a backup.")
    else:
        readiness.try_writing_to_database()
        yield Finding(Condition.OK, f"{connection.display_name}, up to date and writable.")


def check_broker() -> Iterator[Finding]:
    if broker.declare_queues():
        yield Finding(Condition.OK, "It answers.")
    else:
        yield Finding(Condition.PROBLEM, "It does not answer. Check HEARKEN_BROKER_URL.")


def check_workers() -> Iterator[Finding]:
    alive, unfinished, failed = live_workers().count(), _jobs(*UNFINISHED), _jobs(Status.FAILED)
    if alive:
        yield Finding(Condition.OK, f"Alive: {alive}. Jobs waiting or running: {unfinished}.")
        served = {queue for worker in live_workers() for queue in worker.queues}
        for queue in sorted(set(Queue.values) - served):
            yield Finding(Condition.PROBLEM, f"None takes jobs from the queue {queue}.")
    else:
        advice = "Start `hearken serve` or `hearken worker`."
        yield Finding(Condition.PROBLEM, f"None is alive. Jobs waiting: {unfinished}. {advice}")
    if failed:
        yield Finding(Condition.WARNING, f"Failed jobs: {failed}. Each one's page says why.")


def check_disk() -> Iterator[Finding]:
    free = disk.free_bytes()
    said = f"{filesizeformat(free)} free"
    if not disk.has_room_for(0):
        yield Finding(Condition.PROBLEM, f"{said}. Uploads are being refused.")
    elif free < COMFORTABLE_BYTES:
        yield Finding(Condition.WARNING, f"{said}, which is too little for the largest uploads.")
    else:
        yield Finding(Condition.OK, f"{said}.")
    if sys.platform == "win32":
        # Its permissions are not modes. A user's own folder is private, and others seldom are.
        if not settings.DATA_DIR.is_relative_to(Path.home()):
            advice = "Check on its Security tab that no other account can open it."
            yield Finding(
                Condition.WARNING, f"{settings.DATA_DIR} is outside your folder. {advice}"
            )
    elif settings.DATA_DIR.stat().st_mode & 0o077:
        yield Finding(Condition.WARNING, f"Other accounts can open {settings.DATA_DIR}.")


def check_storage() -> Iterator[Finding]:
    readiness.try_writing_to_storage()
    yield Finding(Condition.OK, "A file can be stored and deleted.")
    for path in erased_list.outdated_copies():
        yield Finding(Condition.WARNING, f"{path} lacks erasures. The next backup adds them.")


def check_files(*, read: bool) -> Iterator[Finding]:
    """What is uploaded or erased while this runs is no fault, so the names are taken twice."""
    models = schema.models_at(schema.applied())
    before, stored = named_files(models), set(files.stored_names())
    summed = {name for name in stored if read and before.get(name)}
    changed = {name for name in summed if _checksum(name) != before[name]}
    after = named_files(models)
    faults = sorted(((before.keys() - stored) | changed) & after.keys())
    for name in faults:
        what = "has changed since it was uploaded" if name in changed else "is missing"
        yield Finding(Condition.PROBLEM, f"{name} {what}. Take it from a backup.")
    if not faults:
        sums = f"Checksums that match: {len(summed)}." if read else "Checksums were not checked."
        yield Finding(Condition.OK, f"All are there: {len(before)}. {sums}")
    for name in sorted(stored - before.keys() - after.keys()):
        yield Finding(Condition.WARNING, f"No record names {name}. A crash may have left it.")


def _is_damaged() -> bool:
    if connection.vendor != "sqlite":
        return False
    return connection.cursor().execute("PRAGMA quick_check(1)").fetchone() != ("ok",)


def _jobs(*statuses: Status) -> int:
    return sum(kind.wanted().filter(status__in=statuses).count() for kind in job_models())


def _checksum(name: str) -> str | None:
    checksum = hashlib.sha256()
    try:
        for chunk in files.chunks(name):
            checksum.update(chunk)
    except FileNotFoundError:
        return None
    return checksum.hexdigest()

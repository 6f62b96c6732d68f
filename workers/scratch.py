"""Each attempt's temporary files, which hold a patient's voice and must not outlive it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from webapp.core import data_folder
from webapp.jobs.lifecycle import Claim
from webapp.jobs.models import Status, job_models

FOLDER_NAME = "attempts"


@contextmanager
def folder_for(claim: Claim) -> Iterator[Path]:
    folder = settings.SCRATCH_DIR / FOLDER_NAME / f"{claim.job_id}.{claim.attempt}"
    try:
        data_folder.create(folder.parent)
        yield data_folder.create(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned() -> None:
    """What killed workers left. Other workers may share the folder, so running attempts stay."""
    folders = list((settings.SCRATCH_DIR / FOLDER_NAME).glob("*"))
    if not folders:
        return
    running = {
        f"{job_id}.{attempt}"
        for kind in job_models()
        for job_id, attempt in kind.objects.filter(status=Status.RUNNING).values_list(
            "pk", "attempt"
        )
    }
    for folder in folders:
        if folder.name not in running:
            shutil.rmtree(folder, ignore_errors=True)

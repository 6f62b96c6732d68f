"""A worker's copies of the models that clinics have trained, which the database holds."""

import shutil
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from django.conf import settings

from ml.options import Options
from webapp.accounts.models import Clinic
from webapp.analysis.options import options_for
from webapp.core import data_folder
from webapp.jobs.models import Status, job_models
from webapp.training import own_models
from webapp.training.models import Weights

FOLDER_NAME = "clinic-models"


def options_in_use(clinic: Clinic) -> Options:
    """What every draft for this clinic is made with."""
    options, job = options_for(clinic), own_models.in_use(clinic)
    if job is None:
        return options
    folder = settings.SCRATCH_DIR / FOLDER_NAME / str(job.pk)
    if not folder.is_dir():
        _unpack(bytes(Weights.objects.get(job=job).archive), folder)
    return replace(options, models=folder)


def packed(folder: Path) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for file in folder.iterdir():
            archive.write(file, file.name)
    return content.getvalue()


def remove_unwanted() -> None:
    """Only while no job runs, since one that began earlier may still read its copy."""
    folders = list((settings.SCRATCH_DIR / FOLDER_NAME).glob("*"))
    if not folders:
        return
    wanted = set(map(str, Weights.objects.values_list("pk", flat=True)))
    unwanted = [folder for folder in folders if folder.name not in wanted]
    running = (kind.objects.filter(status=Status.RUNNING).exists() for kind in job_models())
    if unwanted and not any(running):
        for folder in unwanted:
            shutil.rmtree(folder, ignore_errors=True)


def _unpack(archive: bytes, folder: Path) -> None:
    data_folder.create(folder.parent)
    with TemporaryDirectory(dir=settings.SCRATCH_DIR) as temporary:
        unfinished = Path(temporary, "models")
        ZipFile(BytesIO(archive)).extractall(unfinished)
        # Another worker may have been first.
        with suppress(OSError):
            unfinished.rename(folder)

from django.conf import settings

from webapp.core import data_folder, pending_files
from webapp.operations.backup import unfinished


def hourly() -> None:
    pending_files.remove_abandoned()
    for folder in data_folder.backup_folders(settings.DATA_DIR):
        unfinished.remove_abandoned(folder)

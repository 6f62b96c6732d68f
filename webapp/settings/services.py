"""The database, the broker and where files are kept."""

from webapp.core import data_folder
from webapp.settings.base import DATA_DIR, SCRATCH_DIR, env

BROKER_URL = env.str("HEARKEN_BROKER_URL", f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}")

DATABASES = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "hearken.sqlite3"}
}
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    # Without WAL, IMMEDIATE and a timeout, the web server and the worker meet "database is
    # locked". Without secure_delete, a purged row would stay readable in the file.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = SCRATCH_DIR
FILE_UPLOAD_PERMISSIONS = data_folder.OWNER_ONLY_FILE
FILE_UPLOAD_DIRECTORY_PERMISSIONS = data_folder.OWNER_ONLY_FOLDER
# A recording and its transcript.
DATA_UPLOAD_MAX_NUMBER_FILES = 2
# Room for a pasted three-hour CHAT transcript with all its tiers.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

"""The database, the broker and where files are kept."""

from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from webapp.core import data_folder
from webapp.settings import security
from webapp.settings.base import DATA_DIR, HEARKEN_URL, SCRATCH_DIR, env

# A service that has not answered by then is down, and a page should say so and not hang.
CONNECT_SECONDS = 5

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _is_remote(database: dict[str, Any]) -> bool:
    hosts = database.get("HOST") or database["OPTIONS"].get("host") or env.str("PGHOST", "")
    # A path is a local socket's.
    return any(
        host and not host.startswith("/") and host not in LOOPBACK for host in hosts.split(",")
    )


BROKER_URL = env.str("HEARKEN_BROKER_URL", f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}")

DATABASES: dict[str, dict[str, Any]] = {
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
else:
    # Connecting costs more than most pages' queries. The check finds one that a restart has cut.
    DATABASES["default"].setdefault("CONN_MAX_AGE", 600)
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", CONNECT_SECONDS)
    if _is_remote(DATABASES["default"]) and not env.str("PGSSLMODE", ""):
        # By default libpq falls back to plain text, whatever the reason that TLS failed.
        DATABASES["default"]["OPTIONS"].setdefault("sslmode", "require")


def bucket_options(bucket: str) -> dict[str, Any]:
    from botocore.config import Config

    keys = {key: env.str(f"HEARKEN_S3_{key.upper()}", "") for key in ("access_key", "secret_key")}
    # Given none, boto3 would go looking for them on the network.
    if not all(keys.values()):
        raise ImproperlyConfigured(
            "HEARKEN_S3_BUCKET needs HEARKEN_S3_ACCESS_KEY and HEARKEN_S3_SECRET_KEY."
        )
    endpoint = env.str("HEARKEN_S3_ENDPOINT", "") or None
    # Stores other than AWS refuse the checksums that boto3 adds unasked.
    checksums = "when_required" if endpoint else "when_supported"
    return {
        **keys,
        "bucket_name": bucket,
        "endpoint_url": endpoint,
        "region_name": env.str("HEARKEN_S3_REGION", "") or None,
        "location": env.str("HEARKEN_S3_PREFIX", "").strip("/"),
        "file_overwrite": False,
        # Past this, a file that is opened whole waits on the disk and not in memory.
        "max_memory_size": 8 * 2**20,
        "client_config": Config(
            connect_timeout=CONNECT_SECONDS,
            retries={"mode": "standard"},
            request_checksum_calculation=checksums,
            response_checksum_validation=checksums,
        ),
    }


_bucket = env.str("HEARKEN_S3_BUCKET", "")
STORAGES = {
    "default": {"BACKEND": "webapp.core.s3.BucketStorage", "OPTIONS": bucket_options(_bucket)}
    if _bucket
    else {"BACKEND": "webapp.core.storage.FolderStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = Path(env.str("HEARKEN_FILES_DIR", "") or DATA_DIR / "files").expanduser().resolve()
FILE_UPLOAD_HANDLERS = ["webapp.core.upload_handler.UploadHandler"]
FILE_UPLOAD_TEMP_DIR = SCRATCH_DIR
FILE_UPLOAD_PERMISSIONS = data_folder.OWNER_ONLY_FILE
FILE_UPLOAD_DIRECTORY_PERMISSIONS = data_folder.OWNER_ONLY_FOLDER
# An assessor uploads one for each question of a test, which has up to 40.
DATA_UPLOAD_MAX_NUMBER_FILES = 40
# Room for a pasted three-hour CHAT transcript with all its tiers.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 2**20

MIDDLEWARE = [
    "webapp.operations.middleware.time_requests",
    *security.MIDDLEWARE,
    "webapp.operations.middleware.refuse_uploads_without_room",
    "webapp.operations.middleware.limit_long_downloads",
    "webapp.operations.middleware.RecordRemovedMeanwhile",
]

# The one address whose X-Forwarded-For is believed. A proxy on this machine is the usual case.
_usual_proxy = "127.0.0.1" if HEARKEN_URL.startswith("https://") else ""
HEARKEN_TRUSTED_PROXY = env.str("HEARKEN_TRUSTED_PROXY", _usual_proxy)
# Backups are encrypted to each of these.
HEARKEN_BACKUP_PUBLIC_KEYS = env.list("HEARKEN_BACKUP_PUBLIC_KEYS", default=[])
# Without one, there are no metrics.
HEARKEN_METRICS_TOKEN = env.str("HEARKEN_METRICS_TOKEN", "")

"""The real settings, on a data folder that is thrown away.

HEARKEN_TEST_DATABASE=postgresql runs the tests on a PostgreSQL server that they start.
"""

import os
import tempfile

_on_postgresql = os.environ.get("HEARKEN_TEST_DATABASE") == "postgresql"
# The tests must never reach a real server's database, broker, files or mail.
for _name in list(os.environ):
    if _name.startswith(("HEARKEN_", "DATABASE_URL")) and not _name.startswith("HEARKEN_TEST_"):
        del os.environ[_name]
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

_folder = tempfile.TemporaryDirectory(prefix="hearken-tests-", ignore_cleanup_errors=True)
os.environ["HEARKEN_DATA_DIR"] = _folder.name
if _on_postgresql:
    # The fixture that starts the server fills in its address.
    os.environ["DATABASE_URL"] = "postgres:///hearken"

from webapp.settings import *  # noqa: E402, F403

os.environ.pop("DATABASE_URL", None)

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

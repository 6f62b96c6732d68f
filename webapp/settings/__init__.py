"""Settings for every way of running. docs/server/server.md lists the environment variables."""

from webapp.settings.base import *  # noqa: F403
from webapp.settings.email import *  # noqa: F403
from webapp.settings.security import *  # noqa: F403
from webapp.settings.services import *  # noqa: F403

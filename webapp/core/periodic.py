"""Each app's housekeeping: the function `hourly` in its module `periodic`, if it has one.

Every worker asks for them as it starts and hourly, so each must be safe to run twice at once.
"""

import logging

from webapp.core.app_modules import modules_named

logger = logging.getLogger(__name__)


def run_hourly_work() -> None:
    for module in modules_named("periodic"):
        if module.__name__ == __name__:
            continue
        try:
            module.hourly()
        except Exception:
            logger.exception("%s failed, and will be tried again.", module.__name__)

"""Each app's housekeeping: the function `hourly` in its module `periodic`, if it has one.

Every worker runs them as it starts and every hour, so each must be safe to run twice at once.
"""

import logging
from importlib import import_module

from django.apps import apps
from django.utils.module_loading import module_has_submodule

logger = logging.getLogger(__name__)


def run_hourly_work() -> None:
    for app in apps.get_app_configs():
        name = f"{app.name}.periodic"
        if name == __name__ or not module_has_submodule(app.module, "periodic"):
            continue
        try:
            import_module(name).hourly()
        except Exception:
            logger.exception("The hourly work of %s failed, and will be tried again.", app.label)

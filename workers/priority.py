import os
import sys

LOWEST_PRIORITY = 19


def run_last() -> None:
    """For the rest of this process's life, since only root could raise it again."""
    if sys.platform != "win32":
        os.nice(LOWEST_PRIORITY)

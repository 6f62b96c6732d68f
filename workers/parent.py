import multiprocessing
import os
import threading


def die_with_parent() -> None:
    """End this spawned process once its parent is gone, even if that was killed outright."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()

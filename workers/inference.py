"""The model process. It knows nothing of Django, and keeps its models loaded between requests."""

import errno
import os
import signal
import sys
import threading
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from ml.options import Options
from ml.types import InputError, Progress, Stage
from webapp.core.logs import trace_without_text
from workers.messages import Crashed, Done, Outcome, Pause, Refused, Request, Step
from workers.pace import Pace
from workers.parent import die_with_parent

if TYPE_CHECKING:
    from ml.pipeline import Analyser

# The models use every core, and a page that somebody waits for should still come first.
NICENESS = 10
UNEXPECTED = "Hearken met an error of its own. The server's log shows where it arose."
DISK_FULL = "The server's disk is full. Try again when some space has been freed."


def serve_requests(pipe: Connection) -> None:
    die_with_parent()
    if sys.platform != "win32":
        os.nice(NICENESS)
    # Ctrl-C reaches every process in the terminal. The worker decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        try:
            request = pipe.recv()
        except EOFError:
            return
        # A pause can arrive just after the work that it was meant for has ended.
        if not isinstance(request, Pause):
            pipe.send(_answer(request, _Reporter(pipe)))


class _Reporter:
    """Sends one request's progress, and rests there for as long as the worker asks."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._pace = Pace()
        self._lock = threading.Lock()

    def __call__(self, stage: Stage, share_done: float) -> None:
        with self._lock:
            self._pipe.send(Step(stage, share_done, self._pace.seconds_left(stage, share_done)))
            is_paused = False
            with self._pace.stopped():
                while is_paused or self._pipe.poll():
                    is_paused = self._pipe.recv().is_on


def _answer(request: Request[object], progress: Progress) -> Outcome:
    from ml.models.downloads import ModelUnavailable
    from ml.models.folder import ModelFolderError

    try:
        return Done(request.answer(_analyser(request.options), progress))
    except (InputError, ModelUnavailable, ModelFolderError) as refusal:
        return Refused(str(refusal))
    except Exception as error:
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        return Crashed(DISK_FULL if is_full else UNEXPECTED, trace_without_text(error))


# One at a time, since two clinics' sets of models would take twice the memory.
@lru_cache(maxsize=1)
def _analyser(options: Options) -> "Analyser":
    # Imported here, so that the worker can name this module without loading torch.
    from ml.pipeline import Analyser

    return Analyser(options)

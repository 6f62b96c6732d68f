"""The model process. It knows nothing of Django, and keeps its models loaded between requests."""

import signal
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from ml.options import Options
from ml.types import InputError, Progress
from webapp.core.logs import trace_without_text
from workers.messages import Analyse, Crashed, Done, Outcome, Prepare, Refused, Request, Step
from workers.parent import die_with_parent

if TYPE_CHECKING:
    from ml.pipeline import Analyser

UNEXPECTED = "Hearken met an error of its own. The server's log shows where it arose."


def serve_requests(pipe: Connection) -> None:
    die_with_parent()
    # Ctrl-C reaches every process in the terminal. The worker decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while True:
        try:
            request = pipe.recv()
        except EOFError:
            return
        pipe.send(_answer(request, lambda stage, share: pipe.send(Step(stage, share))))


def _answer(request: Request, progress: Progress) -> Outcome:
    from ml.downloads import ModelUnavailable
    from ml.model_folder import ModelFolderError

    try:
        if isinstance(request, Prepare):
            _analyser(request.options).prepare(progress)
            return Done()
        return _analyse(request, progress)
    except (InputError, ModelUnavailable, ModelFolderError) as refusal:
        return Refused(str(refusal))
    except Exception as error:
        return Crashed(UNEXPECTED, trace_without_text(error))


# One at a time, since two clinics' sets of models would take twice the memory.
@lru_cache(maxsize=1)
def _analyser(options: Options) -> "Analyser":
    # Imported here, so that the worker can name this module without loading torch.
    from ml.pipeline import Analyser

    return Analyser(options)


def _analyse(request: Analyse, progress: Progress) -> Done:
    from ml.audio.decode import decode
    from ml.audio.playback import peaks, write_playback

    analysis = _analyser(request.options).analyse(
        request.path,
        passage=request.passage,
        patient=request.patient,
        people=request.people,
        transcript=request.transcript,
        progress=progress,
    )
    if request.playback is None:
        return Done(analysis)
    recording = decode(request.path)
    write_playback(recording, request.playback)
    return Done(analysis, bytes(peaks(recording)))

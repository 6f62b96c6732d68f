"""Works through many files. A short recording cannot fill the cores, so several go at once."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from ml.audio.probe import probe
from ml.formats.transcript import is_transcript
from ml.models.downloads import ModelUnavailable
from ml.pipeline import Analyser

Item = TypeVar("Item")
Result = TypeVar("Result")

# A longer one has windows enough for every lane.
LONGEST_SHORT_MS = 30_000


def work_through(
    analyser: Analyser,
    items: Sequence[Item],
    work: Callable[[Item], Result],
    file_of: Callable[[Item], Path],
    needs_text_model: Callable[[Item], object] = lambda item: False,
) -> Iterator[Result | Exception]:
    """Each item's result or error, in order: no one file may end a night's batch."""
    unavailable: ModelUnavailable | None = None

    def attempt(item: Item) -> Result | Exception:
        nonlocal unavailable
        try:
            if unavailable and (needs_text_model(item) or not is_transcript(file_of(item))):
                return unavailable  # rather than wait on the network again for every file
            return work(item)
        except Exception as error:
            unavailable = error if isinstance(error, ModelUnavailable) else unavailable
            return error

    done = 0
    while done < len(items):
        rest = items[done:] if analyser.lanes > 1 else []
        if short := list(takewhile(lambda item: _is_short_recording(file_of(item)), rest)):
            from ml.models.hardware import side_by_side  # transcripts need no torch

            yield from side_by_side(attempt, short, analyser.lanes)
        else:
            yield attempt(items[done])
        done += len(short) or 1


def _is_short_recording(path: Path) -> bool:
    try:
        return not is_transcript(path) and probe(path).duration_ms <= LONGEST_SHORT_MS
    except Exception:  # its own turn will say what is wrong
        return False

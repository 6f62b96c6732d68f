"""A clinic's own recordings: one subfolder a speaker, and beside each recording its labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ml.audio.probe import probe
from ml.audio.suffixes import RECORDING_SUFFIXES
from ml.formats.textgrid import read_textgrid
from ml.formats.transcript import parse, read_text
from ml.training.corpora import FOLDS
from ml.types import Analysis, InputError, Speaker

_LABEL_SUFFIXES = (".cha", ".textgrid")
# A last bullet is often set a little late. Beyond this the labels are another recording's.
_OVERRUN_MS = 1000


@dataclass(frozen=True, slots=True)
class LabelledRecording:
    path: Path
    speaker: str
    # "1" to "5". All of a speaker's recordings are in one fold.
    fold: str
    # Each of the patient's words has a span, or its utterance has one in `utterance_spans`.
    analysis: Analysis


def read_labelled_folder(folder: Path | str) -> list[LabelledRecording]:
    """Raises one InputError that lists every problem, each on a line with its file."""
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    found: list[LabelledRecording] = []
    problems: list[str] = []
    # Dealt out in order of name: folds are even, and a speaker added at the end moves no other.
    folds: dict[str, str] = {}
    for files in _files_by_stem(folder):
        try:
            speaker = _speaker(files[0], folder)
            recording, labels = _pair(files)
            analysis = _read(recording, labels)
        except _Problem as problem:
            problems.append(f"{problem.path.relative_to(folder)}: {problem}")
            continue
        fold = folds.setdefault(speaker, FOLDS[len(folds) % len(FOLDS)])
        found.append(LabelledRecording(recording, speaker, fold, analysis))
    if problems:
        raise InputError("\n".join([f"{folder} cannot be used until these are fixed:", *problems]))
    if not found:
        raise InputError(
            f"{folder} holds no labelled recordings. Give each speaker a subfolder, and each "
            "recording a .cha or .TextGrid file of the same name."
        )
    return found


class _Problem(Exception):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(cause)
        self.path = path


def _files_by_stem(folder: Path) -> list[list[Path]]:
    groups = defaultdict(list)
    for path in _visible_files(folder, frozenset()):
        if path.suffix.lower() in RECORDING_SUFFIXES or _is_labels(path):
            groups[path.parent, path.stem.casefold()].append(path)
    return list(groups.values())


def _visible_files(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:  # a link back up the tree
        return
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}.") from error
    for path in paths:
        if not path.name.startswith((".", "__MACOSX")):
            yield from _visible_files(path, above | {folder.resolve()}) if path.is_dir() else [path]


def _is_labels(path: Path) -> bool:
    return path.suffix.lower() in _LABEL_SUFFIXES


def _speaker(path: Path, folder: Path) -> str:
    if path.parent == folder:
        raise _Problem(path, "Move it into a subfolder named for its speaker.")
    return path.relative_to(folder).parts[0]


def _pair(files: list[Path]) -> tuple[Path, Path]:
    labels = [path for path in files if _is_labels(path)]
    recordings = [path for path in files if not _is_labels(path)]
    if not labels:
        raise _Problem(files[0], "It has no .cha or .TextGrid file of the same name.")
    if not recordings:
        raise _Problem(files[0], "It has no recording of the same name.")
    for rivals in (labels, recordings):
        if len(rivals) > 1:
            raise _Problem(rivals[0], f"{rivals[1].name} has the same name. Keep one of them.")
    return recordings[0], labels[0]


def _read(recording: Path, labels: Path) -> Analysis:
    try:
        duration_ms = probe(recording).duration_ms
    except InputError as error:
        raise _Problem(recording, error) from error
    try:
        analysis = _read_chat(labels) if labels.suffix.lower() == ".cha" else read_textgrid(labels)
        _check_times(analysis, duration_ms)
    except (InputError, OSError) as error:
        raise _Problem(labels, error) from error
    return replace(analysis, duration_ms=duration_ms)


def _read_chat(path: Path) -> Analysis:
    analysis = parse(read_text(path))
    if not isinstance(analysis, Analysis):
        raise InputError("It is plain text, not CHAT.")
    return analysis


def _check_times(analysis: Analysis, duration_ms: int) -> None:
    words = [word for word in analysis.words if word.speaker is Speaker.PATIENT]
    if not words:
        raise InputError("It holds no words of the patient's.")
    for word in words:
        span = word.span or analysis.utterance_spans.get(word.utterance)
        if span is None:
            said = " ".join([each.text for each in words if each.utterance == word.utterance][:8])
            raise InputError(f'The utterance "{said}" has no time bullet.')
        if span.end_ms > duration_ms + _OVERRUN_MS:
            raise InputError(
                f"Its labels reach {span.end_ms / 1000:g} s, and the recording ends at "
                f"{duration_ms / 1000:g} s."
            )

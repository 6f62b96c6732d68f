"""The files that a command was given or finds in a folder, and where their results go."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.audio.suffixes import RECORDING_SUFFIXES
from ml.types import InputError
from webapp.cli.batch import cause

# Far above any corpus, and soon reached if a whole disk is named by mistake.
MOST_FILES = 100_000

Identity = tuple[int, int | str] | None


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    # Its results' path within the folder for results, without their suffixes.
    name: Path
    # The other people's files, where it is the first of one call's.
    partners: tuple[Path, ...] = ()

    @contextmanager
    def opened(self) -> Iterator[Path]:
        if not self.partners:
            yield self.path
            return
        from ml.audio.call import CALL_SUFFIX, join_call

        with TemporaryDirectory() as scratch:
            joined = Path(scratch, f"call{CALL_SUFFIX}")
            join_call([(str(path), path) for path in (self.path, *self.partners)], joined)
            yield joined

    def target(self, out: Path, suffix: str) -> Path:
        return out / f"{self.name}{suffix}"


@dataclass(frozen=True, slots=True)
class Found:
    sources: list[Source]
    # How many files of each other suffix the folders hold.
    passed_over: Counter[str]


def find_sources(given: Sequence[Path], not_inputs: Iterable[Path]) -> Found:
    """Each file as given, and the recordings and transcripts beneath each folder."""
    from ml.formats.transcript import SUFFIXES

    found, skipped = Found([], Counter()), set(map(_identity, not_inputs)) - {None}
    for path in given:
        if not path.is_dir():
            found.sources.append(Source(path, Path(path.stem)))
            continue
        files = []
        for file in _beneath(path, skipped):
            if file.suffix.lower() in (*SUFFIXES, *RECORDING_SUFFIXES):
                files.append(file)
            else:
                found.passed_over[file.suffix.lower() or "no suffix"] += 1
            if len(files) + found.passed_over.total() > MOST_FILES:
                raise InputError(f"{path} holds over {MOST_FILES:,} files. Name a part of it.")
        if not files:
            raise InputError(f"{path} holds no recording or transcript.")
        # Two folders may well hold the same names.
        found.sources.extend(_named(files, path, Path(path.resolve().name * (len(given) > 1))))
    return found


def as_one_call(found: Found) -> Found:
    from ml.formats.transcript import is_transcript

    paths = [source.path for source in found.sources]
    if len(paths) < 2 or any(map(is_transcript, paths)):
        raise InputError("--one-call takes two or more recordings, one for each person.")
    return replace(found, sources=[replace(found.sources[0], partners=tuple(paths[1:]))])


def check_targets(
    sources: Sequence[Source],
    out: Path,
    suffixes: Sequence[str],
    table: Path | None,
    other_inputs: Iterable[Path],
) -> None:
    """Raises InputError if a result would replace another result, or an input."""
    targets = [(each.target(out, suffix), each.path) for each, suffix in product(sources, suffixes)]
    seen: dict[str, Path] = {}
    for target, path in targets:
        if (name := _folded(target.absolute())) in seen:
            raise InputError(
                f"{seen[name]} and {path} have the same stem, so one's results would replace "
                "the other's. Rename one, or analyse them into different folders."
            )
        seen[name] = path
    if table and (owner := seen.get(_folded(table.absolute()))):
        raise InputError(f"The table would replace a result of {owner}. Choose another --table.")
    read = (path for each in sources for path in (each.path, *each.partners))
    inputs = {_identity(path): path for path in [*read, *other_inputs]}
    inputs.pop(None, None)
    for target, _ in targets:
        if victim := inputs.get(_identity(target)):
            raise InputError(f"A result would overwrite {victim}. Choose another --out.")
    if table and (victim := inputs.get(_identity(table))):
        raise InputError(f"The table would overwrite {victim}. Choose another --table.")


def _beneath(folder: Path, skipped: set[Identity]) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename} cannot be searched: {cause(error)}")

    def shown(within: str, names: list[str]) -> list[str]:
        # Macs leave "._" twins beside files, and Word leaves "~$" ones.
        plain = (name for name in sorted(names) if not name.startswith((".", "~$")))
        return [name for name in plain if _identity(Path(within, name)) not in skipped]

    for within, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = shown(within, folders)
        # A link to a folder is not followed, and so is reported as passed over.
        links = [name for name in folders if Path(within, name).is_symlink()]
        yield from (Path(within, name) for name in [*shown(within, files), *links])


def _named(files: Sequence[Path], folder: Path, prefix: Path) -> Iterator[Source]:
    """A recording often lies beside its transcript. Then both names keep their suffixes."""
    stems = Counter(_folded(file.with_suffix("")) for file in files)
    for file in files:
        stem = file.with_suffix("")
        yield Source(
            file, prefix / (stem if stems[_folded(stem)] == 1 else file).relative_to(folder)
        )


def _folded(path: Path) -> str:
    """Many disks take names that differ in case, or in how an accent is encoded, for one."""
    return unicodedata.normalize("NFC", str(path).casefold())


def _identity(path: Path) -> Identity:
    """The same for every name of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    # On Windows, a cloud or network drive may number every file 0.
    return status.st_dev, status.st_ino or _folded(path.resolve())

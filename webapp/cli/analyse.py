"""`hearken analyse`: recordings and transcripts to result files, with no server or database."""

import argparse
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from ml.models.folder import ModelFolderError, find_models
from ml.options import EngineName, ModelSet, Options
from ml.types import Analysis, InputError
from webapp.cli.batch import (
    INTERRUPTED,
    REFUSED,
    SOME_FAILED,
    DownloadProgress,
    cause,
    complain,
    make_folder,
    printable,
)

# In the order written. TextGrid is last, so that a transcript, which has none, gets the others.
SUFFIXES = {
    "json": ".json",
    "cha": ".cha",
    "csv": ".csv",
    "measures": ".measures.csv",
    "pdf": ".pdf",
    "textgrid": ".TextGrid",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a recording, .txt or .cha")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add("--passage", type=Path, metavar="TEXTFILE", help="the text that was read aloud")
    add("--engine", choices=[engine.value for engine in EngineName], help="default: whisper")
    add("--vosk-model", metavar="MODEL", help="a Vosk model's folder or name")
    add(
        "--models",
        default=ModelSet.FULL.value,
        metavar="full|open|FOLDER",
        help="full (the default) learnt from non-commercial data, and open from none; "
        "or a folder that `hearken train` wrote",
    )
    add(
        "--transcript",
        type=Path,
        metavar="FILE",
        help="the recording's CHAT or plain transcript, which is aligned in place of transcribing",
    )
    add(
        "--patient",
        metavar="SPEAKER",
        help="the patient's code or name in a transcript; in a recording, 2 for the voice that "
        "talks second most",
    )
    add("--people", type=int, choices=range(1, 5), help="how many speak, if you know")
    add(
        "--format",
        dest="formats",
        type=_formats,
        default=["json"],
        metavar=",".join(SUFFIXES),
        help="what to write for each file (default: json)",
    )
    add("--pdf-transcript", action="store_true", help="put the marked transcript in the PDF")


def run(args: argparse.Namespace) -> int:
    try:
        options = _options(args)
        _check_stems(args.files, args.formats)
        _check_inputs_are_safe(args)
        passage = _read_passage(args.passage) if args.passage else None
        transcript = _read_transcript(args) if args.transcript else None
        make_folder(args.out)
    except (InputError, ModelFolderError) as error:
        complain("hearken analyse", error)
        return REFUSED
    try:
        return 0 if _analyse_all(args, options, passage, transcript) else SOME_FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _formats(text: str) -> list[str]:
    names = [name.strip() for name in text.lower().split(",")]
    if unknown := [name for name in names if name not in SUFFIXES]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(SUFFIXES)}")
    return list(dict.fromkeys(names))


def _options(args: argparse.Namespace) -> Options:
    engine = EngineName(args.engine or (EngineName.VOSK if args.vosk_model else EngineName.WHISPER))
    if engine is EngineName.VOSK and not args.vosk_model:
        raise InputError("--engine vosk needs --vosk-model, with a model's folder or name.")
    if engine is not EngineName.VOSK and args.vosk_model:
        raise InputError("--vosk-model goes with --engine vosk.")
    return Options(find_models(args.models).path, engine, args.vosk_model)


def _check_stems(files: Sequence[Path], formats: Sequence[str]) -> None:
    seen: dict[str, Path] = {}
    for path, name in product(files, formats):
        # Many disks take names that differ in case, or in how an accent is encoded, for one.
        stem = unicodedata.normalize("NFC", _target(Path(), path, name).name.casefold())
        if stem in seen:
            raise InputError(
                f"{seen[stem]} and {path} have the same stem, so one's results would replace "
                "the other's. Rename one, or analyse them into different folders."
            )
        seen[stem] = path


def _check_inputs_are_safe(args: argparse.Namespace) -> None:
    inputs = {
        _identity(path): path for path in [*args.files, args.passage, args.transcript] if path
    }
    inputs.pop(None, None)
    for path in args.files:
        for name in args.formats:
            if victim := inputs.get(_identity(_target(args.out, path, name))):
                raise InputError(f"A result would overwrite {victim}. Choose another --out.")


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of one file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _target(folder: Path, source: Path, name: str) -> Path:
    return folder / f"{source.stem}{SUFFIXES[name]}"


def _read_passage(path: Path) -> str:
    from ml.formats.transcript import read_text
    from ml.reading.miscues import check_passage

    try:
        text = read_text(path)
        check_passage(text)
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    return text


def _read_transcript(args: argparse.Namespace) -> str:
    from ml.formats.transcript import check, is_transcript, read_text

    if len(args.files) > 1 or is_transcript(args.files[0]):
        raise InputError("--transcript goes with one recording, the one that it transcribes.")
    try:
        text = read_text(args.transcript)
        check(text, args.patient)
    except InputError as error:
        raise InputError(f"{args.transcript}: {error}") from error
    return text


def _analyse_all(
    args: argparse.Namespace, options: Options, passage: str | None, transcript: str | None
) -> bool:
    from ml.batches import work_through
    from ml.pipeline import Analyser

    analyser = Analyser(options)
    analyse = partial(
        analyser.analyse,
        passage=passage,
        patient=args.patient,
        people=args.people,
        progress=DownloadProgress(),
        transcript=transcript,
    )
    all_done = True
    outcomes = work_through(analyser, args.files, analyse, Path)
    for path, outcome in zip(args.files, outcomes, strict=True):
        try:
            if isinstance(outcome, Exception):
                raise outcome
            _save(outcome, path, args)
        except Exception as error:
            complain(path, error)
            all_done = False
    return all_done


def _save(analysis: Analysis, source: Path, args: argparse.Namespace) -> None:
    from ml.formats.exports import FORMATS, Export

    for name in sorted(args.formats, key=list(SUFFIXES).index):
        if name == "pdf":
            content = _pdf(analysis, source, args.pdf_transcript)
        else:
            content = FORMATS[name].write(Export(analysis, source.stem))
        target = _target(args.out, source, name)
        with TemporaryDirectory(dir=args.out, prefix=".") as scratch:
            draft = Path(scratch, target.name)
            draft.write_bytes(content)
            draft.replace(target)
        print(printable(str(target)), flush=True)


def _pdf(analysis: Analysis, source: Path, with_transcript: bool) -> bytes:
    from ml.report.drafts import draft_report
    from ml.report.pdf import write_pdf

    return write_pdf(draft_report(analysis, source, date.today(), with_transcript))

"""`hearken analyse`: recordings and transcripts to result files, with no server or database."""

import argparse
import sys
from collections.abc import Sequence
from datetime import date
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from ml.models.folder import ModelFolderError, find_models
from ml.options import EngineName, ModelSet, Options
from ml.types import Analysis, InputError
from webapp.cli.batch import (
    INTERRUPTED,
    REFUSED,
    SOME_FAILED,
    DownloadProgress,
    announce,
    cause,
    complain,
    make_folder,
    tell,
    write_whole,
)
from webapp.cli.journal import Journal, Row
from webapp.cli.sources import Found, Source, as_one_call, check_targets, find_sources

if TYPE_CHECKING:
    from ml.formats.transcript import Transcript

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
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a recording, a transcript, or a folder to search for both",
    )
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add("--table", type=Path, metavar="CSVFILE", help="also write one table, a row for each input")
    add("--one-call", action="store_true", help="the files are one call, a file for each person")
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
        help="the recording's transcript: aligned if verbatim, else used for who spoke when",
    )
    add(
        "--verbatim",
        choices=("yes", "no"),
        help="whether transcripts have every word as it was said (default: yes for CHAT and typed "
        "text, and for any other format if it shows disfluency)",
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
        found = _find(args)
        passage = _read_passage(args.passage) if args.passage else None
        transcript = _read_transcript(args) if args.transcript else None
        make_folder(args.out)
        if args.table:
            make_folder(args.table.parent)
    except (InputError, ModelFolderError) as error:
        complain("hearken analyse", error)
        return REFUSED
    try:
        return 0 if _analyse_all(args, found, options, passage, transcript) else SOME_FAILED
    except KeyboardInterrupt:
        if len(found.sources) > 1:
            tell("Stopped. Run the same command again to go on.")
        return INTERRUPTED
    except OSError as error:
        complain(args.table or args.out, error)
        return SOME_FAILED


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


def _find(args: argparse.Namespace) -> Found:
    others = [path for path in (args.passage, args.transcript) if path]
    if args.table and args.table.is_dir():
        raise InputError(f"{args.table} is a folder. Give --table a file's name, such as all.csv.")
    is_searched = args.out.is_dir() and args.out.resolve() in map(Path.resolve, args.files)
    if is_searched and "cha" in args.formats:
        raise InputError(
            "The next search would take these results for inputs. Choose another --out."
        )
    found = find_sources(args.files, [args.out, *others])
    found = as_one_call(found) if args.one_call else found
    suffixes = [SUFFIXES[name] for name in args.formats]
    check_targets(found.sources, args.out, suffixes, args.table, others)
    return found


def _read_passage(path: Path) -> str:
    from ml.formats.transcript import read_text
    from ml.reading.miscues import check_passage

    try:
        text = read_text(path)
        check_passage(text)
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    return text


def _read_transcript(args: argparse.Namespace) -> "Transcript":
    from ml.formats.transcript import is_transcript, open_transcript

    if len(args.files) > 1 or args.files[0].is_dir() or is_transcript(args.files[0]):
        raise InputError("--transcript goes with one recording, the one that it transcribes.")
    try:
        transcript = open_transcript(args.transcript)
        transcript.words(args.patient)
    except InputError as error:
        raise InputError(f"{args.transcript}: {error}") from error
    return transcript


def _analyse_all(
    args: argparse.Namespace,
    found: Found,
    options: Options,
    passage: str | None,
    transcript: "Transcript | None",
) -> bool:
    from ml.batches import work_through
    from ml.pipeline import Analyser
    from webapp.cli.table import table_bytes

    analyser = Analyser(options)
    analyse = partial(
        analyser.analyse,
        passage=passage,
        patient=args.patient,
        people=args.people,
        progress=DownloadProgress(),
        transcript=transcript,
        verbatim=args.verbatim and args.verbatim == "yes",
    )
    settings = {name: value for name, value in vars(args).items() if not callable(value)}
    journal = Journal(
        args.out, (settings, passage, transcript and transcript.text, analyser.models.version())
    )
    rows = _finished_before(found.sources, journal, args)
    waiting = [source for source in found.sources if source not in rows]
    # A program that names its files reads only their failures on standard error.
    shows_progress = args.table or any(map(Path.is_dir, args.files)) or sys.stderr.isatty()
    if found.passed_over:
        kinds = ", ".join(f"{count} {kind}" for kind, count in found.passed_over.most_common(10))
        tell(f"Passed over, as neither recordings nor transcripts: {kinds}.")

    def work(source: Source) -> Analysis:
        with source.opened() as path:
            return analyse(path)

    outcomes = work_through(analyser, waiting, work, attrgetter("path"))
    for source, outcome in zip(waiting, outcomes, strict=True):
        rows[source] = _finish(source, outcome, transcript, args)
        if not rows[source]["error"]:
            journal.add(source.path, rows[source])
        if shows_progress and len(found.sources) > 1:
            tell(f"[{len(rows)} of {len(found.sources)}] {source.path}")
    if args.table:
        write_whole(args.table, table_bytes(rows[source] for source in found.sources))
    journal.close()
    return not any(row["error"] for row in rows.values())


def _finished_before(
    sources: Sequence[Source], journal: Journal, args: argparse.Namespace
) -> dict[Source, Row]:
    rows = {}
    for source in sources:
        results = list(_targets(source, args).values())
        if row := journal.row_of(source.path, results):
            rows[source] = row
            for result in results:
                announce(result)
    if rows:
        tell(f"Going on from an unfinished run, which did {len(rows)} of {len(sources)}.")
    return rows


def _finish(
    source: Source,
    outcome: Analysis | Exception,
    transcript: "Transcript | None",
    args: argparse.Namespace,
) -> Row:
    """Writes one input's results, and gives its row. With no table, only `error` is read."""
    from ml.formats.transcript import is_transcript, open_transcript
    from webapp.cli import table

    row = {**table.failed_row(source), "error": ""}
    try:
        if isinstance(outcome, Exception):
            raise outcome
        if args.table:
            written = open_transcript(source.path) if is_transcript(source.path) else transcript
            row = table.row_of(source, outcome, written, args.patient)
        _save(outcome, source, args)
    except Exception as error:
        complain(source.path, error)
        row["error"] = cause(error)
    return row


def _targets(source: Source, args: argparse.Namespace) -> dict[str, Path]:
    return {
        name: source.target(args.out, suffix)
        for name, suffix in SUFFIXES.items()
        if name in args.formats
    }


def _save(analysis: Analysis, source: Source, args: argparse.Namespace) -> None:
    from ml.formats.exports import FORMATS, Export

    for name, target in _targets(source, args).items():
        if name == "pdf":
            write_whole(target, _pdf(analysis, source.path, args.pdf_transcript))
        else:
            write_whole(target, FORMATS[name].write(Export(analysis, source.name.name)))


def _pdf(analysis: Analysis, source: Path, with_transcript: bool) -> bytes:
    from ml.report.drafts import draft_document
    from ml.report.pdf import write_pdf

    return write_pdf(draft_document(analysis, source, date.today(), with_transcript))

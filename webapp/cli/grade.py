"""`hearken grade`: a manifest of learners' answers to grades, with no server or database."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ml.grading.folder import PACKAGED_GRADER, GraderFolder
from ml.grading.grades_json import FORMAT, grade_to_dict, response_to_dict
from ml.grading.types import ReferralReason, Response
from ml.models.folder import ModelFolderError, find_models
from ml.options import ModelSet, Options
from ml.types import InputError, Notice
from webapp.cli import batch

if TYPE_CHECKING:
    from ml.grading.grader import Grader
    from ml.grading.manifest import ManifestRow

RESULT = "grades.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "manifest",
        type=Path,
        metavar="MANIFEST.csv",
        help="columns candidate and file, and optionally text, prompt and stutters",
    )
    add("--out", required=True, type=Path, metavar="DIR", help=f"the folder for {RESULT}")
    add(
        "--models",
        default=ModelSet.OPEN.value,
        metavar="open|full|FOLDER",
        help="the speech models. open (the default) learnt from no non-commercial data; "
        "full finds more real stutters",
    )
    add(
        "--grader",
        type=Path,
        default=PACKAGED_GRADER,
        metavar="FOLDER",
        help="a folder that `hearken train --grading` wrote",
    )


def run(args: argparse.Namespace) -> int:
    from ml.grading.grader import Grader
    from ml.pipeline import Analyser

    try:
        entries = _read(args.manifest)
        models, folder = find_models(args.models), GraderFolder(args.grader)
        folder.settings()
        batch.make_folder(args.out)
    except (InputError, ModelFolderError) as error:
        batch.complain("hearken grade", error)
        return batch.REFUSED
    grader = Grader(Analyser(Options(models.path)), folder.path)
    try:
        responses = _grade_answers(grader, entries)
        _write(_document(grader, entries, responses), args.out)
    except KeyboardInterrupt:
        return batch.INTERRUPTED
    except OSError as error:
        batch.complain(args.out / RESULT, error)
        return batch.SOME_FAILED
    return (
        batch.SOME_FAILED if any(ReferralReason.UNREADABLE in r.referrals for r in responses) else 0
    )


def _read(manifest: Path) -> list["ManifestRow"]:
    from ml.grading.manifest import read_manifest

    try:
        return read_manifest(manifest, lambda text: batch.complain(manifest, InputError(text)))
    except InputError as error:
        raise InputError(f"{manifest}: {error}") from error


def _grade_answers(grader: "Grader", entries: Sequence["ManifestRow"]) -> list[Response]:
    from ml.formats.transcript import is_transcript
    from ml.models.downloads import ModelUnavailable

    progress = batch.DownloadProgress()
    unavailable: ModelUnavailable | None = None
    responses = []
    for entry in entries:
        answer = entry.answer
        try:
            if unavailable and (answer.prompt or not is_transcript(answer.file)):
                raise unavailable  # rather than wait on the network again for every file
            responses.append(grader.grade_answer(answer, progress))
        except Exception as error:  # no one file may end a night's batch
            unavailable = error if isinstance(error, ModelUnavailable) else unavailable
            batch.complain(entry.file, error)
            notice = Notice(ReferralReason.UNREADABLE.value, batch.cause(error))
            responses.append(
                Response(
                    referrals=(ReferralReason.UNREADABLE,),
                    read_aloud=bool(answer.text),
                    stutters=answer.stutters,
                    warnings=(notice,),
                )
            )
    return responses


def _document(
    grader: "Grader", entries: Sequence["ManifestRow"], responses: Sequence[Response]
) -> dict:
    by_candidate = defaultdict(list)
    for entry, response in zip(entries, responses, strict=True):
        by_candidate[entry.candidate].append(response)
    return {
        "format": FORMAT,
        "responses": [
            {"file": entry.file, "candidate": entry.candidate, **response_to_dict(response)}
            for entry, response in zip(entries, responses, strict=True)
        ],
        "candidates": [
            {"candidate": name, **grade_to_dict(grader.grade_candidate(own))}
            for name, own in by_candidate.items()
        ],
    }


def _write(document: dict, folder: Path) -> None:
    with TemporaryDirectory(dir=folder, prefix=".") as scratch:
        draft = Path(scratch, RESULT)
        draft.write_text(json.dumps(document, indent=1, allow_nan=False) + "\n", encoding="utf-8")
        draft.replace(folder / RESULT)
    print(batch.printable(str(folder / RESULT)))

"""`hearken grade`: a manifest of learners' answers to grades, with no server or database."""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from ml.grading.folder import PACKAGED_GRADER, GraderFolder
from ml.grading.grades_json import FORMAT, grade_to_dict, response_to_dict
from ml.grading.types import Answer, ReferralReason, Response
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
    from ml.batches import work_through

    grade = partial(grader.grade_answer, progress=batch.DownloadProgress())
    answers = [entry.answer for entry in entries]
    outcomes = work_through(
        grader.analyser, answers, grade, attrgetter("file"), needs_text_model=attrgetter("prompt")
    )
    responses = []
    for entry, outcome in zip(entries, outcomes, strict=True):
        if isinstance(outcome, Exception):
            batch.complain(entry.file, outcome)
            outcome = _unreadable(entry.answer, outcome)
        responses.append(outcome)
    return responses


def _unreadable(answer: Answer, error: Exception) -> Response:
    return Response(
        referrals=(ReferralReason.UNREADABLE,),
        read_aloud=bool(answer.text),
        stutters=answer.stutters,
        warnings=(Notice(ReferralReason.UNREADABLE.value, batch.cause(error)),),
    )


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
    text = json.dumps(document, indent=1, allow_nan=False)
    batch.write_whole(folder / RESULT, f"{text}\n".encode())

"""`hearken evaluate`: the whole pipeline's scores, on speakers that it was not trained on."""

import argparse
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ml.grading.folder import PACKAGED_GRADER, GraderFolder
from ml.models.folder import find_models
from ml.options import ModelSet
from ml.types import InputError
from webapp.cli.training_options import LANGUAGE_PARTS, add_data_arguments, with_dataset

if TYPE_CHECKING:
    from ml.training.dataset import Dataset

USUAL_SUITES = ("clips", "joined", "fluent", "learners", "planted")
SUITES = (
    "whole",
    *USUAL_SUITES,
    "silences",
    "passage",
    "conditions",
    "parts",
    "taggers",
    "speakers",
)
# A clinic's folder has labels of one sort, and no fluent readers.
CLINIC_SUITES = ("clips", "conditions", "parts")
GRADING_SUITES = (
    "scores", "features", "pronunciation", "refusals", "recognition", "engines", "ungrammatical",
    "recognised_level", "channels", "stuttering", "speech_flow", "long", *LANGUAGE_PARTS,
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add = parser.add_argument
    add("--models", metavar="full|open|FOLDER", help="default: full, or with --grading open")
    add("--suites", nargs="+", choices=SUITES, help=f"default: {' '.join(USUAL_SUITES)}")
    add("--json", type=Path, metavar="FILE", help="also write the figures here")
    add(
        "--grading",
        nargs="*",
        choices=GRADING_SUITES,
        help="score the grader of spoken English instead, by all these suites or those named",
    )
    add("--grader", type=Path, default=PACKAGED_GRADER, metavar="FOLDER", help="for --grading")
    add("--plot", type=Path, metavar="FILE", help="for --grading: draw the referral curves as SVG")


def run(args: argparse.Namespace) -> int:
    evaluate = _evaluate if args.grading is None else _evaluate_grader
    return with_dataset(args, lambda data: evaluate(data, args))


def _evaluate(data: "Dataset", args: argparse.Namespace) -> None:
    from ml.evaluation.suites import Evaluation

    names = args.suites or (USUAL_SUITES if data.is_public else CLINIC_SUITES[:1])
    if not data.is_public and not set(names) <= set(CLINIC_SUITES):
        raise InputError(f"A clinic's folder can be scored by: {', '.join(CLINIC_SUITES)}.")
    _report(Evaluation(data, find_models(args.models or ModelSet.FULL)).suites(), names, args.json)


def _evaluate_grader(data: "Dataset", args: argparse.Namespace) -> None:
    from ml.evaluation.grading.suites import GradingEvaluation

    names = args.grading or GRADING_SUITES
    if args.plot:
        from ml.evaluation.grading.plot import TITLES, plot_referral

        if not set(names) & set(TITLES):
            raise InputError(f"--plot needs one of these suites: {', '.join(TITLES)}.")
    models, grader = find_models(args.models or ModelSet.OPEN), GraderFolder(args.grader)
    results = _report(GradingEvaluation(data, models, grader).suites(), names, args.json)
    if args.plot:
        plot_referral(results, args.plot)


def _report(
    suites: Mapping[str, Callable[[], object]], names: Sequence[str], file: Path | None
) -> dict:
    results = {}
    for name in names:
        results[name] = suites[name]()
        print("\n".join(_lines(name, results[name])), flush=True)
        if file:
            file.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    return results


def _lines(name: str, result: object, indent: str = "") -> Iterator[str]:
    label = f"{indent}{name.replace('_', ' ')}"
    if isinstance(result, dict) and "value" not in result:
        yield label
        for key, value in result.items():
            yield from _lines(str(key), value, indent + "  ")
        return
    figure: dict = result if isinstance(result, dict) else {"value": result}
    value = "not measured" if figure["value"] is None else figure["value"]
    interval = " ({} to {})".format(*figure["interval"]) if figure.get("interval") else ""
    yield f"{label:<40} {value}{interval}"

"""`hearken evaluate`: the whole pipeline's scores, on speakers that it was not trained on."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ml.options import ModelSet
from ml.types import InputError
from webapp.cli.training_options import add_data_arguments, model_folder, with_dataset

if TYPE_CHECKING:
    from ml.training.dataset import Dataset

USUAL_SUITES = ("clips", "joined", "fluent", "learners", "planted")
SUITES = (*USUAL_SUITES, "passage", "conditions", "parts", "taggers", "speakers")
# A clinic's folder has labels of one sort, and no fluent readers.
CLINIC_SUITES = ("clips", "conditions", "parts")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add = parser.add_argument
    add("--models", default=ModelSet.FULL.value, metavar="full|open|FOLDER")
    add("--suites", nargs="+", choices=SUITES, help=f"default: {' '.join(USUAL_SUITES)}")
    add("--json", type=Path, metavar="FILE", help="also write the figures here")


def run(args: argparse.Namespace) -> int:
    return with_dataset(args, lambda data: _evaluate(data, args))


def _evaluate(data: "Dataset", args: argparse.Namespace) -> None:
    from ml.evaluation.suites import Evaluation

    names = args.suites or (USUAL_SUITES if data.is_public else CLINIC_SUITES[:1])
    if not data.is_public and not set(names) <= set(CLINIC_SUITES):
        raise InputError(f"A clinic's folder can be scored by: {', '.join(CLINIC_SUITES)}.")
    suites = Evaluation(data, model_folder(args.models)).suites()
    results = {}
    for name in names:
        results[name] = suites[name]()
        print("\n".join(_lines(name, results[name])), flush=True)
        if args.json:
            args.json.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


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

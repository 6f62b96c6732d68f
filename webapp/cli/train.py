"""`hearken train`: a set of models from a data folder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ml.models.folder import ModelFolder, find_models
from ml.options import ModelSet
from ml.types import InputError
from webapp.cli.training_options import LANGUAGE_PARTS, add_data_arguments, with_dataset

if TYPE_CHECKING:
    from ml.training.dataset import Dataset

PARTS = ("adapter", "phones", "tagger", "heads", "fusion")
GRADING_PARTS = ("speech", *LANGUAGE_PARTS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_arguments(parser)
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the models")
    add(
        "--set",
        choices=[each.value for each in ModelSet],
        default=ModelSet.FULL.value,
        help="open uses no non-commercial data, nor any model that learnt from it",
    )
    add("--start", metavar="full|open|FOLDER", help="the set to go on from")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="make only these parts again")
    add("--demo", type=Path, metavar="FILE", help="also make the demo recording, as Ogg Opus")
    add(
        "--grading",
        nargs="*",
        choices=GRADING_PARTS,
        help="make the grader of spoken English instead, or only these parts of it; "
        "it listens with the --start set, by default open",
    )


def run(args: argparse.Namespace) -> int:
    train = _train if args.grading is None else _train_grader
    return with_dataset(args, lambda data: train(data, args))


def _train_grader(data: "Dataset", args: argparse.Namespace) -> None:
    from ml.grading.folder import GraderFolder
    from ml.training.grading.recipe import train_grader

    models = find_models(args.start or ModelSet.OPEN)
    train_grader(data, models, GraderFolder(args.out), args.grading or GRADING_PARTS)
    print(f"The grader is in {args.out}. To use it, pass --grader to `hearken grade`.")


def _train(data: "Dataset", args: argparse.Namespace) -> None:
    from ml.training.demo import make_demo
    from ml.training.examples import seeded
    from ml.training.recipe import Part, Recipe

    is_full = args.set == ModelSet.FULL
    # A clinic goes on from the set that it names; the full set's recogniser from the open one's.
    usual = (ModelSet.OPEN if is_full else None) if data.is_public else args.set
    start = find_models(name) if (name := args.start or usual) else None
    inherits_terms = start is not None and start.manifest()["non_commercial"]
    if inherits_terms and not is_full:
        raise InputError("--set open cannot start from a set that learnt from non-commercial data.")
    if start and start.path.resolve() == args.out.resolve():
        raise InputError("--out would overwrite the set that training starts from.")
    non_commercial = inherits_terms or (is_full and data.is_public)
    Recipe(data, ModelFolder(args.out), start, non_commercial).make([Part(p) for p in args.only])
    if args.demo:
        make_demo(args.demo, data.cache, seeded(data.seed, "demo"))
    print(f"The models are in {args.out}. To use them, set HEARKEN_MODELS or pass --models.")

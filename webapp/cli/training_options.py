"""What `hearken train` and `hearken evaluate` share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ml.models.folder import ModelFolderError
from ml.types import InputError
from webapp.cli.batch import REFUSED

if TYPE_CHECKING:
    from ml.training.dataset import Dataset

LANGUAGE_PARTS = ("parser", "level", "topic", "grammar")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="the public corpora, or a clinic's labelled folder"
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keeps encoded audio (about 1 GB an hour) for the next run; "
        "by default it goes in a temporary folder that is deleted",
    )
    parser.add_argument("--seed", type=int, default=0)


def with_dataset(args: argparse.Namespace, work: Callable[["Dataset"], None]) -> int:
    from tempfile import TemporaryDirectory

    from ml.models.downloads import ModelUnavailable
    from ml.training.cache import Cache
    from ml.training.dataset import Dataset

    try:
        with TemporaryDirectory(prefix="hearken-") as temporary:
            cache = Cache(args.cache or Path(temporary))
            work(Dataset(_corpora_root(args.data), cache, args.seed))
    except (InputError, ModelFolderError, ModelUnavailable) as error:
        print(error, file=sys.stderr)
        return REFUSED
    except ModuleNotFoundError as error:
        print(
            f"The public corpora need {error.name}: install Hearken's `train` extra.",
            file=sys.stderr,
        )
        return REFUSED
    return 0


def _corpora_root(folder: Path) -> Path:
    """The stuttering corpus's own folder stands for the folder of all the corpora."""
    return folder.resolve().parent if (folder / "clips.csv").is_file() else folder

"""`hearken bench`: speed, measured in a folder that is thrown away."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ml.options import ModelSet
from ml.types import Analysis, InputError
from webapp.cli import server_setup
from webapp.cli.batch import cause

if TYPE_CHECKING:
    from ml.evaluation.whole_recordings import WholeRecording

# What each benchmark imports from the `bench` extra.
NEEDS = {
    "speed": ("psutil", "faster_whisper", "transformers"),
    "length": ("psutil",),
    "short": ("psutil",),
    "review": ("playwright",),
    "live": (),
    "scale": (),
    "exports": (),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "what",
        nargs="?",
        choices=list(NEEDS),
        default="speed",
        help="speed (the default): the analysis beside faster-whisper; length: an hour beside six "
        "minutes; short: analysing and grading many short files; "
        "review: the review desk; scale: a large clinic's pages on PostgreSQL; "
        "exports: its every list and export; live: recording in the room",
    )
    add("--postgresql", action="store_true", help="for exports, in place of SQLite")
    add(
        "--speech",
        type=Path,
        metavar="FILE|DATA",
        help="a recording, or a data folder with stuttering clips (default: the synthetic demo); "
        "for review, a folder of labelled recordings",
    )
    add("--only", choices=["wait", "counts"], help="one part of `live`")
    add(
        "--cache",
        type=Path,
        metavar="DIR",
        help="for review: as `hearken evaluate` takes it; for scale: keeps its clinic for the day",
    )
    add("--speaker", help="whose clips (default: whoever has most)")
    add("--rounds", type=int, choices=range(1, 10), default=1, metavar="N", help="take a median")
    add(
        "--chromium",
        default=os.environ.get("CHROMIUM", "chromium"),
        metavar="PROGRAM",
        help="the browser to drive (default: $CHROMIUM, or chromium)",
    )


def run(args: argparse.Namespace) -> int:
    if missing := [name for name in NEEDS[args.what] if not find_spec(name)]:
        raise SystemExit(f"hearken: {missing[0]} is missing. Install Hearken's `bench` extra.")
    # A real server's database and broker must never get the made-up clinic.
    for name in [name for name in os.environ if name.startswith(("HEARKEN_", "DATABASE_URL"))]:
        del os.environ[name]
    own = {"review": _review, "live": _live, "scale": _scale, "exports": _exports}
    measure = own.get(args.what, _analysis)
    with tempfile.TemporaryDirectory(prefix="hearken-bench-") as folder:
        return 0 if measure(args, Path(folder)) else 1


def _analysis(args: argparse.Namespace, scratch: Path) -> bool:
    from ml.evaluation.speed.benchmarks import beside_peer, by_length, short_files
    from ml.evaluation.speed.speech import find_speech_to_time
    from ml.models.downloads import ModelUnavailable

    def command(name: str, *files: Path) -> list[str]:
        return [sys.executable, "-m", "hearken", name, *map(str, files), f"--out={scratch}"]

    analyse = partial(command, "analyse")
    try:
        if args.what == "short":
            if not args.speech:
                raise InputError("`bench short` needs --speech, with a data folder.")
            short_files(analyse, partial(command, "grade"), args.speech, scratch)
            return True
        speech = find_speech_to_time(args.speech, args.speaker)
        if args.what == "length":
            return by_length(analyse, speech, scratch)
        return beside_peer(analyse, speech, scratch, args.rounds)
    except (InputError, ModelUnavailable) as error:
        raise SystemExit(f"hearken: {cause(error)}") from error
    except subprocess.CalledProcessError as error:
        raise SystemExit("hearken: a timed command failed, as shown above.") from error


def _review(args: argparse.Namespace, scratch: Path) -> bool:
    chromium = shutil.which(args.chromium)
    if not chromium:
        raise SystemExit(f"hearken: {args.chromium} was not found. Give its path with --chromium.")
    drafts = _labelled_drafts(args.speech, args.cache or scratch / "cache") if args.speech else []
    server_setup.start_django(argparse.Namespace(data_dir=scratch))
    from webapp.benchmarks.review.run import bench_review

    server_setup.settle_memory()
    return bench_review(chromium, drafts)


def _labelled_drafts(folder: Path, cache: Path) -> list[tuple["WholeRecording", Analysis]]:
    from tqdm import tqdm

    from ml.evaluation.drafts import Drafter
    from ml.evaluation.whole_recordings import labelled_recordings_in
    from ml.models.downloads import ModelUnavailable
    from ml.models.folder import find_models
    from ml.training.cache import Cache
    from ml.training.dataset import Dataset

    try:
        recordings = labelled_recordings_in(folder)
        drafter = Drafter(find_models(ModelSet.FULL), Dataset(folder, Cache(cache), seed=0))
        return [(each, drafter.whole(each.path)) for each in tqdm(recordings, "drafting")]
    except (InputError, ModelUnavailable) as error:
        raise SystemExit(f"hearken: {cause(error)}") from error


def _live(args: argparse.Namespace, scratch: Path) -> bool:
    server_setup.start_django(argparse.Namespace(data_dir=scratch))
    from ml.models.downloads import ModelUnavailable
    from webapp.benchmarks.live.run import bench_live

    try:
        return bench_live(args.speech, args.only, args.rounds)
    except (InputError, ModelUnavailable) as error:
        raise SystemExit(f"hearken: {cause(error)}") from error


def _scale(args: argparse.Namespace, scratch: Path) -> bool:
    from webapp.benchmarks.throwaway import filled_server

    def fill() -> None:
        from webapp.benchmarks.pages.run import fill

        fill()

    with filled_server(scratch, fill, args.cache and args.cache.resolve()):
        from webapp.benchmarks.pages.run import measure

        return measure()


def _exports(args: argparse.Namespace, scratch: Path) -> bool:
    from webapp.benchmarks.throwaway import throwaway_server

    with throwaway_server(scratch, on_postgresql=args.postgresql):
        from webapp.benchmarks.exports.run import measure

        return measure()

"""`hearken bench review`: the review desk's speed, on made-up samples in a folder of its own."""

import argparse
import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from webapp.cli import server_setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=["review"], help="what to measure")
    parser.add_argument(
        "--chromium",
        default=os.environ.get("CHROMIUM", "chromium"),
        metavar="PROGRAM",
        help="the browser to drive (default: $CHROMIUM, or chromium)",
    )


def run(args: argparse.Namespace) -> int:
    if not find_spec("playwright"):
        raise SystemExit("hearken: the benchmark needs Playwright: pip install playwright")
    chromium = shutil.which(args.chromium)
    if not chromium:
        raise SystemExit(f"hearken: {args.chromium} was not found. Give its path with --chromium.")
    # A real server's database and broker must never get the made-up clinic.
    for name in [name for name in os.environ if name.startswith(("HEARKEN_", "DATABASE_URL"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="hearken-bench-") as folder:
        server_setup.start_django(argparse.Namespace(data_dir=Path(folder)))
        from webapp.review.bench.run import bench_review

        return 0 if bench_review(chromium) else 1

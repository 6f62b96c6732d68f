"""`hearken restore`: fills an empty server from a backup."""

import argparse
import sys
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from webapp.cli import server_setup
from webapp.cli.backup import contents, report_faults


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="FILE", help="what `hearken backup` wrote")
    parser.add_argument(
        "--check", action="store_true", help="only check that the backup is whole and unchanged"
    )
    parser.add_argument(
        "--key", type=Path, metavar="FILE", help="the private key of an encrypted backup"
    )
    parser.add_argument(
        "--erased",
        type=Path,
        metavar="FILE",
        help="a newer erased-ids.txt, to apply as well as the one beside the backup",
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    if args.check:
        return _check(args)
    server_setup.start_django(args)
    server_setup.stop_on_signals()
    from webapp.operations.backup.restoring import restore
    from webapp.privacy import erased_list

    beside = args.source.expanduser().with_name(erased_list.FILE_NAME)
    lists = [beside] if beside.exists() else []
    lists += [args.erased.expanduser()] if args.erased else []
    with server_setup.sole_use_of_data_folder(), server_setup.explained("Nothing was restored"):
        written = max((path.stat().st_mtime for path in lists), default=None)
        erased = {entry for path in lists for entry in erased_list.read(path)}
        with _opened(args) as backup:
            manifest, erased_again = restore(backup, erased)
    print(f"Restored the backup of {manifest.made_at}: {contents(manifest)}.")
    if written is None:
        print(
            f"hearken: warning: there is no {beside}, so whoever was erased after this backup "
            "may be back. Put that list in the data folder, and `hearken serve` applies it.",
            file=sys.stderr,
        )
    else:
        print(
            f"Erased again, as they had been since the backup: {erased_again:,}. The list of "
            f"erasures was last written at {datetime.fromtimestamp(written, UTC):%Y-%m-%d %H:%M} "
            "UTC, and has none that came later."
        )
    return report_faults(manifest)


def _check(args: argparse.Namespace) -> int:
    from webapp.operations.backup.manifest import verify

    with server_setup.explained("The check failed"), _opened(args) as backup:
        manifest = verify(backup)
    print(f"The backup of {manifest.made_at} is whole: {contents(manifest)}.")
    return report_faults(manifest)


def _opened(args: argparse.Namespace) -> AbstractContextManager[IO[bytes]]:
    from webapp.core import data_folder
    from webapp.operations.backup import encryption

    # The data folder is on the disk that may hold patients' data.
    scratch = args.data_dir.expanduser() if args.data_dir else data_folder.locate()
    return encryption.opened(args.source.expanduser(), args.key and args.key.expanduser(), scratch)

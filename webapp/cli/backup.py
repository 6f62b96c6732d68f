"""`hearken backup`: one file that holds all of a server, made while it runs."""

import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from webapp.cli import server_setup

if TYPE_CHECKING:
    from webapp.operations.backup.manifest import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target",
        type=Path,
        metavar="PATH",
        help="the new zip file, or a folder in which to make one named by the time",
    )
    parser.add_argument(
        "--encrypt-to",
        action="append",
        metavar="PUBLIC_KEY",
        help="a public key from age-keygen; may be repeated (default: HEARKEN_BACKUP_PUBLIC_KEYS)",
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.open_existing_server(args)
    server_setup.stop_on_signals()
    from django.conf import settings

    from webapp.operations.backup import encryption
    from webapp.operations.backup.making import back_up

    keys = args.encrypt_to or settings.HEARKEN_BACKUP_PUBLIC_KEYS
    target = args.target.expanduser()
    if target.is_dir():
        target /= (
            f"hearken-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.zip{encryption.SUFFIX if keys else ''}"
        )
    if not target.parent.is_dir():
        raise SystemExit(f"hearken: there is no folder {target.parent}.")
    with server_setup.explained("No backup was made"):
        manifest = back_up(target, keys)
    print(f"Wrote {target}: {contents(manifest)}.")
    secrecy = "is encrypted" if keys else "is not encrypted"
    print(f"It holds patients' data and the server's secret key, and {secrecy}.")
    return report_faults(manifest)


def contents(manifest: "Manifest") -> str:
    return f"{sum(manifest.rows.values()):,} records and {len(manifest.files):,} files"


def report_faults(manifest: "Manifest") -> int:
    """The exit status."""
    for fault in manifest.faults:
        print(f"hearken: on the server that was backed up, {fault}.", file=sys.stderr)
    return 1 if manifest.faults else 0

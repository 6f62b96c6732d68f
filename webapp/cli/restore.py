"""`hearken restore`: fills an empty server from a backup."""

import argparse
from pathlib import Path

from webapp.cli import server_setup
from webapp.cli.backup import contents, report_faults


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="FILE", help="what `hearken backup` wrote")
    parser.add_argument(
        "--check", action="store_true", help="only check that the backup is whole and unchanged"
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    source = args.source.expanduser()
    if args.check:
        from webapp.operations.backup.manifest import verify

        with server_setup.explained("The check failed"):
            manifest = verify(source)
        print(f"The backup of {manifest.made_at} is whole: {contents(manifest)}.")
        return report_faults(manifest)

    server_setup.start_django(args)
    server_setup.stop_on_signals()
    from webapp.operations.backup.restoring import restore

    with server_setup.sole_use_of_data_folder(), server_setup.explained("Nothing was restored"):
        manifest = restore(source)
    print(f"Restored the backup of {manifest.made_at}: {contents(manifest)}.")
    return report_faults(manifest)

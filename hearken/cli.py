"""The `hearken` command. Each subcommand is a module, imported only when it is chosen."""

import argparse
from collections.abc import Sequence
from importlib import import_module

from hearken import console

SUBCOMMANDS = {
    "serve": "start the web app and its analysis worker",
    "analyse": "analyse recordings or transcripts, with no server",
    "grade": "grade learners' spoken English, with no server",
    "train": "train the models from a data folder",
    "evaluate": "score the whole pipeline against labelled recordings",
    "bench": "measure the speed of the analysis, the review desk or a large server",
    "fetch-models": "download the models now, to work with no network later",
    "worker": "run one more analysis worker for a server",
    "backup": "copy a server's records and files, while it runs",
    "restore": "fill an empty server from a backup",
    "doctor": "check a server's database, broker, worker, models, disk and files",
    "add-clinic": "print a link that sets up another clinic on this server",
    "reset-password": "print a link that sets a new password for an account",
}
# These are in this package, which is above the workers. The others are in webapp.cli.
STARTS_A_WORKER = {"serve", "worker"}


def main(argv: Sequence[str] | None = None) -> int:
    console.write_utf8()
    arguments = console.arguments() if argv is None else list(argv)
    parser = argparse.ArgumentParser(
        prog="hearken", description="Drafts a stuttering count, for a clinician to check."
    )
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            package = "hearken" if name in STARTS_A_WORKER else "webapp.cli"
            module = import_module(f"{package}.{name.replace('-', '_')}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    return int(args.run(args))

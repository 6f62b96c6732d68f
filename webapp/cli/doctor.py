"""`hearken doctor`: a line for each part of a server. The exit status is 1 if any has a problem."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ml.types import Stage
from webapp.cli import server_setup

if TYPE_CHECKING:
    from webapp.operations.checkup import Finding


class _NotFetched(Exception):
    pass


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--quick", action="store_true", help="load no speech model and read no stored file"
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.load_settings(args)
    from webapp.operations import checkup

    database_is_well = _report("database", checkup.check_database)
    checks = {
        "broker": checkup.check_broker,
        "disk": checkup.check_disk,
        "storage": checkup.check_storage,
    }
    need_database: dict[str, Callable[[], Iterator[Finding]]] = {
        "workers": checkup.check_workers,
        "files": partial(checkup.check_files, read=not args.quick),
        "models": partial(_check_models, load=not args.quick),
    }
    well = [_report(name, check) for name, check in checks.items()]
    if not database_is_well:
        print(f"Not checked without the database: {', '.join(need_database)}.")
        return 1
    well += [_report(name, check) for name, check in need_database.items()]
    return 0 if all(well) else 1


def _report(name: str, check: Callable[[], Iterator["Finding"]]) -> bool:
    from webapp.operations.checkup import Condition, Finding

    try:
        findings = list(check())
    except Exception as error:  # whatever stops a check is what the doctor is there to find
        findings = [Finding(Condition.PROBLEM, server_setup.first_line(error))]
    for finding in findings:
        print(f"{finding.verdict:<8} {name:<9} {finding.message}", flush=True)
    return all(finding.verdict != Condition.PROBLEM for finding in findings)


def _check_models(*, load: bool) -> Iterator["Finding"]:
    """Each set that a clinic uses. Nothing is downloaded."""
    from ml.models.folder import ModelFolder
    from webapp.accounts.models import Clinic
    from webapp.analysis.options import options_for
    from webapp.operations.checkup import Condition, Finding

    def refuse_to_download(stage: Stage, share: float) -> None:
        if stage == Stage.DOWNLOADING:
            raise _NotFetched

    for options in dict.fromkeys(map(options_for, Clinic.objects.all() or [Clinic()])):
        models = ModelFolder(options.models)
        models.manifest()  # names the fault of a folder that holds no models
        if not load:
            yield Finding(Condition.OK, f"{models.version()} is there. It was not loaded.")
            continue
        from ml.pipeline import Analyser

        try:
            Analyser(options).prepare(refuse_to_download)
        except _NotFetched:
            why = "The speech models are not on this machine. Run `hearken fetch-models`."
            yield Finding(Condition.WARNING, why)
        else:
            yield Finding(Condition.OK, f"{models.version()} and the speech models load.")

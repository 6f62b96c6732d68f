"""A module lists its inputs in `FILES`: each file's name, and a function that writes it."""

from contextlib import closing

import pytest

from ml.options import ModelSet
from tests.clinic import make_session, signed_in
from tests.inputs.doors import Command, Page
from workers.runner import JobRunner


@pytest.fixture(scope="module")
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name, write in request.module.FILES.items():
        write(folder / name)
    return folder


@pytest.fixture(scope="module")
def runner():
    """It loads its models on first use, and keeps them."""
    with closing(JobRunner()) as runner:
        yield runner


@pytest.fixture
def page(team, runner):
    """With the `open` models. The command uses the `full` ones, so both sets meet every input."""
    team.clinic.model_set = ModelSet.OPEN
    team.clinic.save()
    return Page(signed_in(team.clinician), make_session(team), runner)


@pytest.fixture(scope="module")
def command(folder, tmp_path_factory):
    return Command(sorted(folder.iterdir()), tmp_path_factory.mktemp("results"))


@pytest.fixture(params=["page", "command"])
def analyse(request, folder, db):
    """Takes a file's name."""
    door = request.getfixturevalue(request.param)
    return lambda name: door.analyse(folder / name)

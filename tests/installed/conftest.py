"""Hearken as a user has it: built and installed, and run from another folder."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.server import CHECKOUT, Server

SOURCES = ["clone"] if sys.platform == "win32" else ["wheel", "git URL"]


def install(source, folder):
    """Into a new environment, which borrows the dependencies and not the checkout."""

    def pip(python, *arguments):
        subprocess.run([python, "-m", "pip", "--quiet", *arguments], env=variables, check=True)

    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    if source == "wheel":
        pip(sys.executable, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
        (target,) = folder.glob("*.whl")
    else:
        target = f"git+{CHECKOUT.as_uri()}"
    pip(folder / "bin/python", "install", "--no-deps", target)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"), "utf-8")
    return folder / "bin/hearken"


class Installed(Server):
    def __init__(self, folder, program):
        super().__init__(folder, checkout=folder)
        self.program = [str(program)]
        self.variables.pop("PYTHONPATH", None)

    def command(self, name, *arguments):
        command = super().command(name, *arguments)
        if sys.platform == "win32" and name == "serve":
            return [str(CHECKOUT / "start.cmd"), *command[2:]]
        return command


@pytest.fixture(scope="module", params=SOURCES)
def program(request, tmp_path_factory):
    if request.param == "clone":
        return Path(sysconfig.get_path("scripts"), "hearken.exe")
    return install(request.param, tmp_path_factory.mktemp("environment"))


@pytest.fixture
def server(program, tmp_path):
    server = Installed(tmp_path / "Zoë 陈", program)
    yield server
    server.close()

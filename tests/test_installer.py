"""scripts/install: what it supports, what it refuses, and which .venv it keeps."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.specifiers import SpecifierSet

from scripts.supported import PYTHONS, Machine, refusal
from tests.server import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
WINDOWS = Machine("3.11", "Windows", "win-amd64")
MAC = Machine("3.11", "Darwin", "arm64", "14.0")
LINUX = Machine("3.11", "Linux", "x86_64", "2.28")
with_bash = pytest.mark.skipif(sys.platform == "win32", reason="The stand-ins are shell scripts.")


@pytest.mark.parametrize(
    "machine",
    [
        WINDOWS._replace(python="3.14"),
        MAC,
        MAC._replace(release="26.1"),
        LINUX,
        LINUX._replace(processor="aarch64", release="2.100"),
    ],
)
def test_what_has_wheels_is_supported(machine):
    assert refusal(machine) == ""


@pytest.mark.parametrize(
    ("machine", "cause"),
    [
        (LINUX._replace(python="3.15"), "Python 3.15"),
        (MAC._replace(python="3.9"), "Python 3.9"),
        (LINUX._replace(python="3.14", is_ordinary_build=False), "unusual build"),
        (MAC._replace(processor="x86_64"), "Intel Macs"),
        (MAC._replace(release="13.7.2"), "macOS 13.7.2"),
        (WINDOWS._replace(processor="win32"), "x64"),
        (WINDOWS._replace(processor="win-arm64"), "x64"),
        (WINDOWS._replace(has_cpp_runtime=False), "Visual C++"),
        (LINUX._replace(release="2.17"), "glibc 2.28"),
        (LINUX._replace(release=""), "glibc 2.28"),
        (LINUX._replace(processor="armv7l"), "armv7l"),
        (LINUX._replace(system="FreeBSD"), "FreeBSD"),
    ],
)
def test_the_rest_is_refused_with_the_cause(machine, cause):
    assert cause in refusal(machine)


def test_pip_allows_the_same_pythons():
    versions = [f"3.{minor}" for minor in range(8, 20)]
    assert tuple(SpecifierSet(PROJECT["requires-python"]).filter(versions)) == PYTHONS


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(CHECKOUT / "scripts", tmp_path / "scripts")
    return tmp_path


def prepare(clone, python=""):
    """The installer, as far as having a .venv to fill."""
    command = [sys.executable, "-c", "import install; install.prepare_venv()"]
    variables = os.environ | {"PYTHON": str(python)}
    return subprocess.run(
        command, cwd=clone / "scripts", env=variables, capture_output=True, text=True
    )


def python_changed_by(code, path):
    """This Python, made to look like another."""
    path.parent.mkdir(parents=True, exist_ok=True)
    run = f"import platform, runpy, sys; {code}; runpy.run_path(sys.argv[1], run_name='__main__')"
    path.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{run}" "$@"\n')
    path.chmod(0o755)
    return path


TOO_NEW = "platform.python_version_tuple = lambda: ('3', '15', '0')"
ELSEWHERE = "sys.base_prefix = '/elsewhere'"


@with_bash
def test_a_python_with_no_wheels_is_refused_before_anything_is_made(clone):
    python = python_changed_by(TOO_NEW, clone / "python")
    variables = os.environ | {"PYTHON": str(python)}
    command = [sys.executable, clone / "scripts/install.py"]
    ran = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert ran.returncode == 1
    assert "This is Python 3.15" in ran.stderr
    assert not (clone / ".venv").exists()


@with_bash
@pytest.mark.parametrize(("kind", "named"), [(TOO_NEW, ""), (ELSEWHERE, sys.executable)])
def test_a_bad_venv_is_made_again_and_so_is_one_of_another_python_than_is_named(clone, kind, named):
    python_changed_by(kind, clone / ".venv/bin/python")
    (stamp := clone / ".venv/installed.toml").touch()
    assert "Making .venv again" in prepare(clone, named).stdout
    assert not stamp.exists()
    assert (clone / ".venv/bin/pip").exists()

    stamp.touch()
    assert prepare(clone, named).returncode == 0
    assert "cannot be run" in prepare(clone, clone / "no such python").stderr
    assert stamp.exists(), "a good one is kept"

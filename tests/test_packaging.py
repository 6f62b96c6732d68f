"""What users install is what the tests ran on."""

import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
# Data, numbered by the year.
UNBOUNDED = {"tzdata"}
NEEDED = [need for need in map(Requirement, PROJECT["dependencies"]) if need.name not in UNBOUNDED]


@pytest.mark.parametrize("need", NEEDED, ids=lambda need: need.name)
def test_a_plain_install_cannot_take_a_later_major_release_than_the_tests_have(need):
    tested = Version(version(need.name))
    assert tested in need.specifier
    assert Version(str(tested.major + 1)) not in need.specifier

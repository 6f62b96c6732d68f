"""What works on Linux, and fails or changes on Windows or a Mac. mypy finds missing functions."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("hearken", "ml", "webapp", "workers")
# Where each call takes its encoding, if that is not by name.
ENCODING_AT = {"read_text": 0, "write_text": 1}
# These have an `open` that is not a file's, or is binary unless told.
NOT_PATHS = re.compile(r"av|os|wave|gzip|Image|.*(archive|storage|zip|package|book)\w*|self", re.I)
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*[<>:\"|?*\\].*|.*[. ]", re.I)


def takes_the_systems_encoding(call):
    names = {keyword.arg for keyword in call.keywords}
    if "encoding" in names or not isinstance(call.func, ast.Attribute):
        return False
    owner, method = ast.unparse(call.func.value), call.func.attr
    if method in ENCODING_AT:
        # Hearken's own `transcript.read_text(path)` has an argument.
        return len(call.args) <= ENCODING_AT[method]
    if method == "open" and not NOT_PATHS.fullmatch(owner):
        mode = call.args[0] if call.args else ast.Constant("r")
        return isinstance(mode, ast.Constant) and "b" not in mode.value
    return owner == "subprocess" and "text" in names


def has_glibc_date_format(text):
    return isinstance(text.value, str) and re.search(r"%[-_][dmHIMj]\b", text.value)


def faults_in(source):
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if (isinstance(node, ast.Call) and takes_the_systems_encoding(node))
        or (isinstance(node, ast.Constant) and has_glibc_date_format(node))
    ]


@pytest.mark.parametrize(
    "source",
    ["p.read_text()", "p.write_text(t)", "p.open()", "p.open('w')", "f'{day:%-d %B}'"],
)
def test_each_kind_is_noticed(source):
    assert faults_in(source) == [1]


def test_no_text_depends_on_the_systems_encoding_or_its_date_formats():
    sources = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    faults = [f"{path}:{line}" for path in sources for line in faults_in(path.read_bytes())]
    assert not faults


def test_every_file_can_be_checked_out():
    folders = (*PACKAGES, "deploy", "docs", "scripts", "static", "templates", "tests")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    assert not [path for path in paths if RESERVED.fullmatch(path.name) or path.is_symlink()]
    assert max(Counter(str(path).lower() for path in paths).values()) == 1

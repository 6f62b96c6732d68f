"""Installs Hearken into .venv, unless it is up to date. Any Python from 3.8 can run this."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import supported

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
VENV_PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
# Windows allows a path 259 characters, and PyTorch's longest takes 192 beneath this folder.
LONGEST_WINDOWS_ROOT = 67


class Python(NamedTuple):
    command: list[str]
    identity: str
    refusal: str


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/install", description=__doc__)
    parser.add_argument("extra", nargs="?", choices=["bench", "train", "dev"])
    extra = parser.parse_args().extra
    prepare_venv()
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / (f"installed-{extra}.toml" if extra else "installed.toml")
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    say("Installing Hearken into .venv. This takes a few minutes, and about 2 GB of disk.")
    install_cpu_torch(wanted.decode())
    say("Fetching and installing the packages, which is the longest step...")
    if not pip("--prefer-binary", "--editable", f".[{extra}]" if extra else "."):
        sys.exit("Hearken was not installed. The lines above say why. Run this again to go on.")
    point_at_clone_in_ascii()
    # An extra includes the plain install.
    for each in (stamp, VENV / "installed.toml"):
        each.write_bytes(wanted)
    say("Installed.")


def prepare_venv() -> None:
    """One that is there is kept if Hearken can run on it, unless PYTHON names another."""
    present, named = examine([VENV_PYTHON]), os.environ.get("PYTHON")
    chosen = examine([named]) if named else present if not present.refusal else find_python()
    if chosen.refusal:
        sys.exit(f"Hearken cannot be installed. {chosen.refusal}")
    if chosen.identity != present.identity:
        check_length_of_paths()
        if VENV.exists():
            say("Making .venv again, with another Python.")
        if subprocess.call([*chosen.command, "-m", "venv", "--clear", str(VENV)]):
            # Or it would pass for a good one. Debian's Python fails here without python3-venv.
            shutil.rmtree(VENV, ignore_errors=True)
            sys.exit("Hearken cannot be installed, since that Python could not make .venv.")
    elif subprocess.call([VENV_PYTHON, "-c", "import pip"], stderr=subprocess.DEVNULL):
        subprocess.call([VENV_PYTHON, "-m", "ensurepip"])


def find_python() -> Python:
    """The first that will do, or else the one that runs this."""
    for version in supported.PYTHONS:
        command = ["py", f"-{version}"] if sys.platform == "win32" else [f"python{version}"]
        if not (found := examine(command)).refusal:
            return found
    return examine([sys.executable])


def examine(command: list[str]) -> Python:
    try:
        ran = subprocess.run([*command, supported.__file__], capture_output=True, errors="replace")
    except OSError as error:
        return Python(command, "", f"{command[0]} cannot be run: {error.strerror}.")
    if ran.returncode == 0:
        return Python(command, ran.stdout, "")
    is_ancient = "SyntaxError" in ran.stderr or not ran.stderr
    oldest = f"{command[0]} is not Python {supported.PYTHONS[0]} or later."
    return Python(command, "", oldest if is_ancient else ran.stderr.strip())


def check_length_of_paths() -> None:
    if sys.platform == "win32" and len(str(ROOT)) > LONGEST_WINDOWS_ROOT:
        import ctypes

        if not ctypes.c_ubyte(ctypes.windll.ntdll.RtlAreLongPathsEnabled()).value:
            sys.exit(
                f"Hearken cannot be installed in {ROOT}, since PyTorch's paths would be too long "
                f"for Windows. Move it to one of at most {LONGEST_WINDOWS_ROOT} characters."
            )


def install_cpu_torch(project: str) -> None:
    """On Linux, PyPI's build brings gigabytes of CUDA, which only a GPU can use."""
    if sys.platform != "linux" or has_gpu():
        return
    say("Fetching PyTorch...")
    torch = ["--no-deps", re.findall(r"torch==[0-9.]+", project)[0] + "+cpu"]
    # From wherever pip is set to look, or else from PyTorch's own index.
    if not pip(*torch, errors=subprocess.DEVNULL) and not pip(*torch, "-i", CPU_TORCH_INDEX):
        sys.exit("Hearken was not installed, since PyTorch could not be fetched.")


def point_at_clone_in_ascii() -> None:
    """pip writes the clone's path in UTF-8, and Python 3.11 reads it in Windows' code page."""
    if sys.platform == "win32":
        for pointer in VENV.glob("Lib/site-packages/*hearken.pth"):
            pointer.write_text(os.path.relpath(ROOT, pointer.parent), "ascii")


def has_gpu() -> bool:
    program = shutil.which("nvidia-smi")
    return bool(program and not subprocess.run([program, "-L"], capture_output=True).returncode)


def pip(*arguments: str, errors: int | None = None) -> bool:
    command = [VENV_PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check", "install"]
    return subprocess.call([*command, *arguments], cwd=ROOT, stderr=errors) == 0


def say(line: str) -> None:
    print(line, flush=True)


if __name__ == "__main__":
    main()

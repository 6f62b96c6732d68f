"""Where every dependency has a wheel. Run by a Python, this says why that one will not do.

It has to run on the Pythons that it refuses, back to 3.8.
"""

from __future__ import annotations

import ctypes
import platform
import sys
import sysconfig
from typing import NamedTuple

# The tests run on the first, so the installer prefers it.
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
OLDEST = {"macOS": "14", "glibc": "2.28"}
RUNTIME_ADVICE = "Install Microsoft's Visual C++ Redistributable (x64), which PyTorch needs."
USE_A_SERVER = "Run Hearken on another computer, and use it from this one's browser."


class Machine(NamedTuple):
    python: str
    system: str
    # What this Python was built for, which may be emulated.
    processor: str
    # Of macOS or of glibc.
    release: str = ""
    is_ordinary_build: bool = True
    has_cpp_runtime: bool = True


def refusal(machine: Machine) -> str:
    if cause := _system_refusal(machine):
        return cause
    if machine.python not in PYTHONS or not machine.is_ordinary_build:
        kind = "Python" if machine.is_ordinary_build else "an unusual build of Python"
        return (
            f"This is {kind} {machine.python}. Hearken and its PyTorch need the ordinary build of "
            f"{PYTHONS[0]} to {PYTHONS[-1]}. Install one, or name it in PYTHON."
        )
    return "" if machine.has_cpp_runtime else RUNTIME_ADVICE


def _system_refusal(machine: Machine) -> str:
    def is_older_than(what: str) -> bool:
        return _numbers(machine.release) < _numbers(OLDEST[what])

    lacks = "PyTorch has no wheel for"
    if machine.system == "Windows":
        advice = "Install the 64-bit (x64) Python, or name it in PYTHON."
        is_x64 = machine.processor == "win-amd64"
        return "" if is_x64 else f"{lacks} this Python ({machine.processor}). {advice}"
    if machine.system == "Darwin":
        if machine.processor != "arm64":
            advice = "If this Mac has Apple silicon, install a Python that is built for it."
            return f"{lacks} Intel Macs. {USE_A_SERVER} {advice}"
        if is_older_than("macOS"):
            return f"{lacks} macOS {machine.release}. Update to macOS {OLDEST['macOS']} or later."
        return ""
    if machine.system != "Linux" or machine.processor not in ("x86_64", "aarch64"):
        return f"{lacks} {machine.system} on {machine.processor}. {USE_A_SERVER}"
    if is_older_than("glibc"):
        return f"{lacks} a Linux without glibc {OLDEST['glibc']} or later. {USE_A_SERVER}"
    return ""


def _numbers(release: str) -> list[int]:
    return [int(part) for part in release.split(".") if part.isdigit()]


def this_machine() -> Machine:
    python = ".".join(platform.python_version_tuple()[:2])
    is_free_threaded = sysconfig.get_config_var("Py_GIL_DISABLED")
    is_ordinary = sys.implementation.name == "cpython" and not is_free_threaded
    if sys.platform == "win32":
        return Machine(python, "Windows", sysconfig.get_platform(), "", is_ordinary, _has_runtime())
    processor = platform.machine() if sys.maxsize > 2**32 else "32 bits"
    library, version = platform.libc_ver()
    release = version if library == "glibc" else platform.mac_ver()[0]
    return Machine(python, platform.system(), processor, release, is_ordinary)


def _has_runtime() -> bool:
    try:
        ctypes.CDLL("msvcp140.dll")
    except OSError:
        return False
    return True


if __name__ == "__main__":
    if cause := refusal(this_machine()):
        sys.exit(cause)
    # Which Python this is, in or out of a virtual environment.
    print(ascii((sys.base_prefix, sys.version_info[:2])))

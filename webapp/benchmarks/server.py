"""`hearken serve` on the benchmark's data folder."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving() -> Iterator[str]:
    port = free_port()
    command = [sys.executable, "-m", "hearken", "serve", f"--port={port}"]
    # So that the worker is idle until it is given recordings.
    variables = os.environ | {"HEARKEN_PRELOAD_MODELS": "false"}
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            if not (server.stdout and server.stdout.readline()):
                raise SystemExit("hearken: the benchmark's server did not start.")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.wait()

"""`hearken serve`: the web server and a worker, from one data folder."""

import argparse
import shutil
import signal
import socket
import tempfile
from typing import Any

from webapp.cli import server_setup

# Room for a form's other fields beside the largest file.
FORM_BYTES = 32 * 2**20
# Playing audio holds a thread for as long as the browser keeps reading.
WEB_THREADS = 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=server_setup.DEFAULT_PORT, help="default: %(default)s"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    from django.conf import settings
    from filelock import FileLock, Timeout

    server_setup.start_django(args)
    # SIGINT too, since a shell starts its background jobs with that one ignored.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        with FileLock(settings.DATA_DIR / "serve.lock", blocking=False):
            _serve(args.host, args.port)
    except Timeout:
        raise SystemExit(f"hearken: a server is already using {settings.DATA_DIR}.") from None
    except KeyboardInterrupt:
        pass
    return 0


def _serve(host: str, port: int) -> None:
    from django.conf import settings
    from django.core.management import call_command

    from webapp.core import broker
    from workers.supervisor import Supervisor

    _prepare_data_folder()
    server = _listen(host, port)
    call_command("migrate", verbosity=0)
    broker.declare_queue()
    _greet(int(getattr(server, "effective_port", port)))
    # The lock on the data folder makes this name unique, and it is the same after a restart.
    with Supervisor(f"serve:{settings.DATA_DIR}@{socket.gethostname()}"[-255:]):
        server.run()
        print("Stopping. Unfinished analyses will go on at the next start.", flush=True)


def _prepare_data_folder() -> None:
    from django.conf import settings

    from webapp.core import data_folder

    settings.DATA_DIR.chmod(data_folder.OWNER_ONLY_FOLDER)
    # A killed server leaves half-received uploads here.
    shutil.rmtree(settings.SCRATCH_DIR)
    tempfile.tempdir = str(data_folder.create(settings.SCRATCH_DIR))


def _listen(host: str, port: int) -> Any:
    from django.conf import settings
    from waitress.server import create_server

    from ml.audio.container import MAX_BYTES
    from webapp.wsgi import application

    try:
        return create_server(
            application,
            host=host,
            port=port,
            threads=WEB_THREADS,
            max_request_body_size=MAX_BYTES + FORM_BYTES,
            url_scheme="https" if settings.BEHIND_TLS else "http",
            ident="Hearken",
        )
    except (OSError, OverflowError, ValueError) as error:
        raise SystemExit(
            f"hearken: cannot listen on {host}:{port} ({error}). Try another --port."
        ) from error


def _greet(port: int) -> None:
    from django.conf import settings

    from webapp.accounts import links
    from webapp.accounts.models import Clinic

    address = server_setup.address(port)
    lines = [
        f"Hearken is running at {address}/",
        f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop it.",
    ]
    if not Clinic.objects.exists():
        link = address + links.for_first_clinic()
        lines += ["", "To set up your clinic, open this link. It works once:", f"    {link}", ""]
    print("\n".join(lines), flush=True)

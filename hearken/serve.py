"""`hearken serve`: the web server and a worker, from one data folder."""

import argparse
import shutil
import socket
import sys
import tempfile
from contextlib import nullcontext, suppress
from typing import Any

from webapp.cli import server_setup

# Room for a form's other fields beside the largest file.
FORM_BYTES = 32 * 2**20
# Long downloads can hold half of them.
WEB_THREADS = 16
# A browser keeps up to six open, so waitress's 100 would not do for 20 people.
CONNECTIONS = 300
# After each query a page must win Python's lock back from any other page. At the usual 5 ms, the
# waits come to more than its own work.
THREAD_SWITCH_SECONDS = 0.0005


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=server_setup.DEFAULT_PORT, help="default: %(default)s"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )
    parser.add_argument(
        "--no-worker", action="store_true", help="leave the analyses to `hearken worker`"
    )
    parser.add_argument(
        "--new-secret-key", action="store_true", help="go on without a secret key that was lost"
    )
    server_setup.add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    server_setup.start_django(args)
    server_setup.stop_on_signals()
    with suppress(KeyboardInterrupt), server_setup.sole_use_of_data_folder():
        _serve(
            args.host, args.port, with_worker=not args.no_worker, new_secret_key=args.new_secret_key
        )
    return 0


def _serve(host: str, port: int, *, with_worker: bool, new_secret_key: bool) -> None:
    from django.conf import settings
    from django.db import connection

    from webapp.jobs import broker
    from workers.supervisor import Supervisor

    _prepare_data_folder()
    server = _listen(host, port)
    server_setup.open_database_to_serve(new_secret_key=new_secret_key)
    if not broker.declare_queues():
        print("The broker does not answer. Analyses will start a little later until it does.")
    _greet(int(getattr(server, "effective_port", port)))
    connection.close()
    # The lock on the data folder makes this name unique, and it is the same after a restart.
    name = f"serve:{settings.DATA_DIR}@{socket.gethostname()}"[-255:]
    with Supervisor(name) if with_worker else nullcontext():
        server_setup.settle_memory()
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        server.run()
        print("Stopping. Unfinished analyses will go on at the next start.", flush=True)


def _prepare_data_folder() -> None:
    from django.conf import settings

    from webapp.core import data_folder
    from workers import scratch

    settings.DATA_DIR.chmod(data_folder.OWNER_ONLY_FOLDER)
    # A killed server leaves half-received uploads here. Workers look after their own folder.
    for path in settings.SCRATCH_DIR.iterdir():
        if not path.is_dir():
            path.unlink()
        elif path.name != scratch.FOLDER_NAME:
            shutil.rmtree(path)
    tempfile.tempdir = str(settings.SCRATCH_DIR)


def _listen(host: str, port: int) -> Any:
    from django.conf import settings
    from waitress.adjustments import Adjustments
    from waitress.server import create_server

    from ml.audio.container import MAX_BYTES
    from webapp.wsgi import application

    proxy = settings.HEARKEN_TRUSTED_PROXY
    trust: dict[str, Any] = (
        {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for"}} if proxy else {}
    )
    try:
        # Waitress asks to reuse the address, which on Windows takes it from a running server.
        for family, *_, address in Adjustments(host=host, port=port).listen:
            socket.create_server(address, family=family).close()
        return create_server(
            application,
            host=host,
            port=port,
            threads=WEB_THREADS,
            max_request_body_size=MAX_BYTES + FORM_BYTES,
            url_scheme="https" if settings.BEHIND_TLS else "http",
            ident="Hearken",
            connection_limit=CONNECTIONS,
            asyncore_use_poll=True,
            **trust,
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

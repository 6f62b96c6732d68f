"""A PostgreSQL server that is thrown away, for the benchmark and the tests. It needs no Django."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self
from uuid import uuid4

import psycopg

from webapp.benchmarks.server import free_port

USER = "hearken"
# PostgreSQL will not run as root.
UNPRIVILEGED = "nobody"


class NotInstalled(Exception):
    pass


class Postgres:
    def __init__(self, *settings: str, kept_in: Path | None = None) -> None:
        """Each setting is written as `name=value`. With `kept_in`, its databases outlive it."""
        self._kept_in = kept_in
        self._settings = " ".join(f"-c {setting}" for setting in settings)
        self._programs = _programs()
        self._account: str | None = None
        if sys.platform != "win32" and os.geteuid() == 0:
            self._account = UNPRIVILEGED
        self._port = free_port()

    def __enter__(self) -> Self:
        self._folder = self._kept_in or Path(tempfile.mkdtemp(prefix="hearken-postgres-"))
        if not (self._folder / "data").exists():
            self._create()
        self._password = (self._folder / "password").read_text("utf-8")
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._kept_in:
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")
            return
        if (self._folder / "data" / "postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} {self._settings}"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", str(self._folder / "log"))

    def crash(self) -> None:
        """Stop with no checkpoint, so that the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self, database: str = "postgres") -> str:
        return f"postgres://{USER}:{self._password}@127.0.0.1:{self._port}/{database}"

    def new_database(self) -> str:
        """Its URL."""
        name = f"hearken_{uuid4().hex}"
        self.copy_database("template1", name)
        return self.url(name)

    def has_database(self, name: str) -> bool:
        with psycopg.connect(self.url()) as connection:
            found = connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name])
            return bool(found.fetchone())

    def copy_database(self, source: str, name: str) -> None:
        """In place of any that has this name."""
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {name}")
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {source}")

    def _create(self) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        password = self._folder / "password"
        password.write_text(secrets.token_hex(16), "utf-8")
        if self._account:
            shutil.chown(self._folder, self._account)
            shutil.chown(password, self._account)
        sign_in = ("-U", USER, "--auth=scram-sha-256", f"--pwfile={password}")
        self._run("initdb", *sign_in, "--encoding=UTF8", "--locale=C", "--no-sync")

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._programs / program), "-D", str(self._folder / "data"), *arguments]
        subprocess.run(
            command, user=self._account, cwd=self._folder, stdout=subprocess.DEVNULL, check=True
        )


def _programs() -> Path:
    # Debian keeps them off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    if not initdb:
        raise NotInstalled("PostgreSQL's server is not installed: `initdb` was not found.")
    return Path(initdb).resolve().parent

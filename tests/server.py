"""Runs `hearken serve` as a user does, and talks to it over HTTP."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

import psutil
import psycopg
import requests

from webapp.benchmarks.server import free_port

CHECKOUT = Path(__file__).resolve().parents[1]
ADMIN = {"name": "Test Admin", "email": "admin@clinic.example", "password": "quiet harbour lantern"}
# Only a limit on waiting for something that has gone wrong. No test asserts a speed.
# Under Wine, everything starts several times more slowly.
PATIENCE_SECONDS = 600 if sys.platform == "win32" else 120
MODELS_PATIENCE_SECONDS = 1500


def wait_until(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)
    return result


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def spawned_by(process):
    found = []
    for child in process.children():
        with suppress(psutil.NoSuchProcess):
            if "spawn_main" in " ".join(child.cmdline()):
                found.append(child)
    return found


class Server:
    def __init__(self, folder, checkout=CHECKOUT):
        folder.mkdir(exist_ok=True)
        # With a space, as the default on macOS has.
        self.data = folder / "data földer"
        self.process = None
        self._log = folder / "serve.log"
        self.checkout = checkout
        self.program = [sys.executable, "-m", "hearken"]
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HEARKEN_", "DJANGO_", "DATABASE_URL"))
        }
        self.variables["HEARKEN_PRELOAD_MODELS"] = "false"
        self._started = []

    def command(self, name, *arguments):
        place = ["--data-dir", self.data]
        if name in ("serve", "add-clinic", "reset-password"):
            place += ["--port", self.port]
        return [*self.program, name, *map(str, [*place, *arguments])]

    def run(self, name, *arguments):
        return subprocess.run(
            self.command(name, *arguments),
            cwd=self.checkout,
            env=self.variables,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE_SECONDS,
        )

    def python(self, code):
        """Runs code with this server's settings, and returns what it prints."""
        settings = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "HEARKEN_DATA_DIR": self.data}
        ran = subprocess.run(
            [sys.executable, "-c", f"import django; django.setup()\n{code}"],
            cwd=self.checkout,
            env=self.variables | settings,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def launch(self, name, *arguments, **variables):
        return self.spawn(self.command(name, *arguments), **variables)

    def spawn(self, command, **variables):
        with self._log.open("ab") as log:
            process = psutil.Popen(
                command,
                cwd=self.checkout,
                env=self.variables | variables,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._started.append(process)
        return process

    def start(self, *arguments, preload=False, **variables):
        starts = self.log.count("Hearken is running")
        variables["HEARKEN_PRELOAD_MODELS"] = str(preload)
        self.process = self.launch("serve", *arguments, **variables)
        wait_until(
            lambda: self.log.count("Hearken is running") > starts or self.process.poll() is not None
        )
        assert self.process.poll() is None, self.log
        return self

    def close(self):
        for started in self._started:
            if started.poll() is None:
                for process in [started, *started.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                started.wait()
        print(self.log)

    @property
    def log(self):
        return self._log.read_text("utf-8", "replace") if self._log.exists() else ""

    @property
    def set_up_link(self):
        return re.findall(r"http://\S+/set-up/\S+", self.log)[-1]

    @property
    def worker(self):
        return wait_until(lambda: spawned_by(self.process))[0]

    @property
    def model_process(self):
        return wait_until(lambda: spawned_by(self.worker))[0]

    def query(self, sql, *parameters, file="hearken.sqlite3"):
        if url := self.variables.get("DATABASE_URL"):
            with psycopg.connect(url) as database:
                return database.execute(sql.replace("?", "%s"), parameters).fetchall()
        with closing(sqlite3.connect(self.data / file, timeout=30)) as database:
            return database.execute(sql, parameters).fetchall()


def session_of(server):
    """The first admin, signed in anew."""
    http = requests.Session()
    http.trust_env = False
    form = http.get(server.url).url
    fields = {"username": ADMIN["email"], "password": ADMIN["password"]}
    assert http.post(form, fields | {"csrfmiddlewaretoken": http.cookies["hearken_csrf"]}).history
    return http


class Visitor:
    """The first admin, with one patient and one session, and no browser."""

    def __init__(self, server):
        self.http = requests.Session()
        self.http.trust_env = False
        clinic = {"clinic-name": "Test", "clinic-time_zone": "UTC", "clinic-model_set": "full"}
        self.post(server.set_up_link, **ADMIN, **clinic)
        patient = self.post(f"{server.url}/patients/new/", name="Test Patient")
        ((admin,),) = server.query("SELECT id FROM accounts_user")
        self.upload = self.post(f"{patient}sessions/new/", date=date(2024, 6, 1), clinician=admin)

    def post(self, url, files=None, **fields):
        """Sends a form that must be accepted, and returns the address that it leads to."""
        self.http.get(url)
        fields["csrfmiddlewaretoken"] = self.http.cookies["hearken_csrf"]
        response = self.http.post(url, fields, files=files)
        assert response.ok, response.text
        assert response.history, response.text
        return response.url

    def add_transcript(self, text="I I I want the b-b-ball."):
        return self.post(self.upload, task="conversation", text=text)

    def add_file(self, path):
        return self.post(
            self.upload, task="conversation", files={"file": (path.name, path.read_bytes())}
        )

    def try_file(self, name, content):
        """Uploads as the page's script does, and returns the response whatever it is."""
        fields = {"task": "conversation", "csrfmiddlewaretoken": self.http.cookies["hearken_csrf"]}
        headers = {"Accept": "application/json"}
        return self.http.post(self.upload, fields, files={"file": (name, content)}, headers=headers)

    def page_once_ended(self, sample, seconds=PATIENCE_SECONDS):
        wait_until(lambda: self.http.get(f"{sample}status/").json()["ended"], seconds)
        return self.http.get(sample).text

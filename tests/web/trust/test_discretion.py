"""What a real server leaves lying about, and whom it talks to."""

import json
import logging
import shutil
import subprocess
import sys
from base64 import b64decode
from uuid import UUID

import pytest

from ml.asr import whisper
from ml.demo import DEMO_RECORDING
from ml.models.downloads import fetch_model
from tests.server import (
    ADMIN,
    CHECKOUT,
    MODELS_PATIENCE_SECONDS,
    PATIENCE_SECONDS,
    Visitor,
    session_of,
)
from webapp.accounts import links
from webapp.core.logs import DiscreetFormatter

SECRETS = [b"secretname", b"secretword", b"secretfile"]
# Every attempt to connect, by Python or by a native library, is noted and made to fail.
STRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
STRACE += ["-e", "inject=connect:error=ENETUNREACH", "-s", "0", "-o"]
# Housekeeping may remove a delivered message before the test has read it.
KEEP_MESSAGES = [
    "CREATE TABLE sent (payload)",
    "CREATE TRIGGER keep AFTER INSERT ON kombu_message "
    "BEGIN INSERT INTO sent VALUES (NEW.payload); END",
]
CALLS_ITSELF = """
import socket
listener = socket.create_server(("127.0.0.1", 0))
assert socket.socket().connect_ex(listener.getsockname())
"""


def secrets_in(content):
    return [secret for secret in SECRETS if secret in content.lower()]


def calls_in(trace):
    return [line for line in trace.read_text().splitlines() if "AF_INET" in line]


def test_no_log_message_or_file_name_has_patient_data_and_erasure_leaves_no_byte(server, tmp_path):
    def stored():
        return b"".join(path.read_bytes() for path in server.data.rglob("*") if path.is_file())

    visitor = Visitor(server.start())
    for statement in KEEP_MESSAGES:
        server.query(statement, file="broker.sqlite3")
    ((patient,),) = server.query("SELECT id FROM patients_patient")
    patient = UUID(patient)
    visitor.post(f"{server.url}/patients/{patient}/edit/", name="Secretname")
    (said := tmp_path / "secretfile.txt").write_text("I I want the s-s-secretword.")
    sample = visitor.add_file(said)
    assert "secretword" in visitor.page_once_ended(sample)
    assert visitor.try_file("secretfile.wav", b"\0secretword" * 99).status_code == 422
    visitor.http.get(f"{server.url}/patients/?q=Secretname")
    assert visitor.http.get(f"{sample}report/?pdf&transcript=1").ok

    messages = server.query("SELECT payload FROM sent", file="broker.sqlite3")
    bodies = [b64decode(json.loads(payload)["body"]) for (payload,) in messages]
    ((job,),) = server.query("SELECT id FROM analysis_job")
    assert str(UUID(job)).encode() in b"".join(bodies)
    names = " ".join(str(path) for path in server.data.rglob("*"))
    assert not secrets_in(b"".join(bodies) + f"{messages} {names}".encode())
    assert secrets_in(stored()) == SECRETS

    visitor.post(f"{server.url}/people/{patient}/erase/", name="Secretname")
    assert not secrets_in(stored())
    assert not secrets_in(server.log.encode())


def test_a_lone_admin_who_lost_their_phone_gets_back_in_by_command(server):
    Visitor(server.start())
    server.python(
        "from django_otp.plugins.otp_totp.models import TOTPDevice\n"
        "from webapp.accounts.models import User\n"
        "TOTPDevice.objects.create(user=User.objects.get())"
    )
    assert session_of(server).get(f"{server.url}/team/").history
    assert server.run("reset-password", ADMIN["email"], "--two-factor").returncode == 0
    assert not session_of(server).get(f"{server.url}/team/").history


def test_a_fault_is_logged_without_its_text_or_the_link_that_met_it(
    team, client, caplog, monkeypatch
):
    def fail(token, *purposes):
        raise ValueError(SECRETS[0])

    link = links.for_password_reset(team.admin)
    monkeypatch.setattr(links, "find", fail)
    client.raise_request_exception = False
    assert client.get(link).status_code == 500
    try:
        fail("")
    except ValueError as error:
        logging.getLogger("celery.app.trace").exception("Task raised unexpected: %r", error)
    logging.getLogger("waitress").warning("Client disconnected while serving %s", link)

    log = "\n".join(map(DiscreetFormatter().format, caplog.records))
    assert "500 at /reset/<slug:token>/" in log
    assert log.count("ValueError") >= 2
    assert link.split("/")[2] not in log
    assert not secrets_in(log.encode())


def test_the_deployment_checks_are_clean_behind_tls(server):
    production = {"HEARKEN_URL": "https://hearken.clinic.example", "HEARKEN_DATA_DIR": server.data}
    check = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    checked = subprocess.run(
        check, cwd=CHECKOUT, env=server.variables | production, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stderr


@pytest.mark.models
def test_with_its_models_a_server_analyses_a_recording_and_calls_nobody(server, tmp_path):
    trace = tmp_path / "trace"
    control = [*STRACE, trace, sys.executable, "-c", CALLS_ITSELF]
    if not shutil.which("strace") or subprocess.run(control).returncode:
        pytest.skip("It needs strace, and leave to use it.")
    assert calls_in(trace)

    fetch_model(whisper.REPOSITORY, whisper.FILES)
    command = server.command
    server.command = lambda *arguments: [*STRACE, trace, *command(*arguments)]
    visitor = Visitor(server.start(preload=True))
    sample = visitor.add_file(DEMO_RECORDING)
    assert "Unreviewed draft" in visitor.page_once_ended(sample, MODELS_PATIENCE_SECONDS)
    assert visitor.http.get(f"{sample}report/?pdf").ok
    # Stopped in good order, since a library may save its telemetry for the way out.
    server.process.children()[0].terminate()
    server.process.wait(PATIENCE_SECONDS)
    assert not calls_in(trace)

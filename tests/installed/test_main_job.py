"""What a clinic does on its first day. On Windows, this is also what goes wrong only there."""

import json
import re
import shutil
import subprocess
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from pyrage.x25519 import Identity

from tests.server import CHECKOUT, MODELS_PATIENCE_SECONDS, Visitor, wait_until
from tests.web.open_form import OpenForm

pytestmark = pytest.mark.models

DEMO = CHECKOUT / "ml/demo/demo.opus"
# Wide, since this checks the path and is no score.
STUTTERS = range(8, 17)


def text_of(pdf):
    return " ".join(sheet.extract_text() for sheet in PdfReader(BytesIO(pdf)).pages)


def send_form(visitor, address, selector, **typed):
    form = BeautifulSoup(visitor.http.get(address).text, "html.parser").select_one(selector)
    return visitor.post(address, **OpenForm(None, address, form).values | typed)


def test_the_command_analyses_the_demo(server):
    shutil.copy(DEMO, server.checkout / "Zoë 陈.opus")
    # As a user types it, with the system's own shell.
    line = f'"{server.program[0]}" analyse *.opus --out results --format json,cha,textgrid,pdf'
    ran = subprocess.run(
        line, shell=True, cwd=server.checkout, env=server.variables, capture_output=True
    )
    assert ran.returncode == 0, ran.stderr
    written = [server.checkout / name for name in ran.stdout.decode().splitlines()]
    content = {path.suffix: path.read_bytes() for path in written}
    assert {path.stem for path in written} == {"Zoë 陈"}
    assert json.loads(content[".json"])["measures"]["stutter_like"] in STUTTERS
    assert b"@End" in content[".cha"]
    assert b"IntervalTier" in content[".TextGrid"]
    assert "DRAFT" in text_of(content[".pdf"])


def test_a_recording_is_uploaded_signed_backed_up_and_erased(server):
    visitor = Visitor(server.start())
    assert visitor.http.get(f"{server.url}/static/js/review/desk.js").ok
    file = {"file": ("Zoë 陈.opus", DEMO.read_bytes())}
    sample = visitor.post(visitor.upload, file, task="monologue", people="1")
    assert "Unreviewed draft" in visitor.page_once_ended(sample, MODELS_PATIENCE_SECONDS)

    send_form(visitor, f"{sample}sign/", "#sign", counts_unchecked="on")
    assert "Signed by Test Admin" in visitor.http.get(sample).text
    signed = visitor.http.get(f"{sample}data/json/").json()
    assert signed["measures"]["stutter_like"] in STUTTERS

    key, backup = server.checkout / "key.txt", server.checkout / "backup.zip.age"
    key.write_text(str(identity := Identity.generate()), "utf-8")
    ran = server.run("backup", backup, "--encrypt-to", identity.to_public())
    assert (ran.returncode, ran.stderr) == (0, "")
    restored = type(server)(server.checkout / "restored", server.program[0])
    ran = restored.run("restore", backup, "--key", key)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert restored.query("SELECT signer_name FROM review_signoff") == [("Test Admin",)]
    assert originals(restored) == originals(server) == [DEMO.read_bytes()]

    # Windows will not delete a file that was opened in the ordinary way.
    (playback,) = server.data.glob("files/playback/*/*")
    playback.write_bytes(bytes(50 * 2**20))
    with visitor.http.get(f"{sample}audio/", stream=True) as paused_player:
        assert paused_player.ok
        patient = re.findall(r"/patients/([0-9a-f-]{36})/", visitor.http.get(sample).text)[0]
        erase = f"{server.url}/people/{patient}/erase/"
        send_form(visitor, erase, "main form", name="Test Patient")
    assert server.query("SELECT id FROM patients_patient") == []
    wait_until(lambda: not playback.exists())
    assert not originals(server)
    assert "Traceback" not in server.log


def originals(server):
    return [path.read_bytes() for path in server.data.glob("files/originals/*")]

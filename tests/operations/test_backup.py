"""`hearken backup` and `hearken restore`, as real commands on real servers."""

import json
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from pyrage.x25519 import Identity

from tests.server import Server, Visitor, session_of
from webapp.operations.backup import unfinished

FILL = "from tests.operations.seeded import fill; fill()"
DESCRIBE = "from tests.operations.seeded import describe; describe()"
PARTS = ["data/json/", "data/cha/", "data/csv/", "audio/", "peaks/"]

# An erasure that ends between the reading of the records and the copying of the first file.
ERASE_IN_MID_BACKUP = """
from pathlib import Path
from webapp.core import files
from webapp.operations.backup.making import back_up
from webapp.patients.models import Patient
from webapp.privacy.erasure import erase

def erase_first(name, read=files.chunks):
    for patient in Patient.everything.filter(name__startswith="Test Zoë"):
        erase(patient)
    return read(name)

files.chunks = erase_first
print(back_up(Path({target!r})).faults)
"""
KILL_IN_MID_BACKUP = """
import os
from pathlib import Path
from webapp.core import files
from webapp.operations.backup.making import back_up

files.chunks = lambda name: os._exit(9)
back_up(Path({target!r}))
"""
ERASE = """
from webapp.patients.models import Patient
from webapp.privacy.erasure import erase

erase(Patient.everything.get(name__startswith="Test Zoë"))
"""
LIST_FILES = "from webapp.core.files import stored_names; print(sorted(stored_names()))"


def contents(server):
    return json.loads(server.python(DESCRIBE))


def copy_data(source, server):
    """Its erasures are not to reach the list beside the source's backup."""
    shutil.copytree(source.data, server.data, ignore=shutil.ignore_patterns("backup-folders.txt"))


def succeeds(server, *command):
    ran = server.run(*command)
    assert ran.returncode == 0, ran.stderr


def refusal(server, *command):
    ran = server.run(*command)
    assert ran.returncode == 1
    assert "Traceback" not in ran.stderr
    return ran.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A stopped server that has its samples' addresses and its backup as attributes."""
    server = Server(tmp_path_factory.mktemp("source"))
    server.samples = json.loads(server.python(FILL))
    server.backup = server.data.with_name("backup.zip")
    succeeds(server, "backup", server.backup)
    return server


@pytest.fixture
def another(tmp_path):
    server = Server(tmp_path / "another")
    yield server
    server.close()


def downloads(server, samples):
    http = session_of(server.start("--no-worker"))
    answers = {s + part: http.get(server.url + s + part) for s in samples for part in PARTS}
    return {address: answer.content for address, answer in answers.items() if answer.ok}


def test_a_server_moves_to_postgresql_and_s3_and_back_with_identical_results_and_audio(
    source, server, another, full_stack, tmp_path
):
    held = contents(source)
    for label in ("review.signoff", "triage.referral", "triage.familylink", "analysis.draft"):
        assert held[label], label
    assert held["live.chunk"]
    assert not source.backup.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)

    server.variables |= full_stack
    succeeds(server, "restore", source.backup)
    assert contents(server) == held
    assert not (server.data / "files").exists()
    succeeds(server, "backup", tmp_path)
    (second,) = tmp_path.glob("hearken-*.zip")
    succeeds(another, "restore", second)
    assert contents(another) == held
    assert (another.data / "secret-key").read_text() == (source.data / "secret-key").read_text()

    shutil.rmtree(another.data)
    shutil.copytree(source.data, another.data)
    original = downloads(another, source.samples)
    assert original[f"{source.samples[0]}audio/"].startswith(b"RIFF")
    assert downloads(server, source.samples) == original
    # Tables with counted ids go on from the restored ones.
    server.python("from django.contrib.contenttypes.models import ContentType as C; C().save()")


def test_a_backup_made_while_samples_arrive_is_whole(either_server, another, tmp_path):
    visitor = Visitor(either_server.start())
    samples = [visitor.add_transcript()]
    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(succeeds, either_server, "backup", tmp_path / "live.zip")
        while not backing_up.done():
            visitor.page_once_ended(samples[-1])
            samples.append(visitor.add_transcript())
        backing_up.result()
    either_server.close()

    succeeds(another, "restore", tmp_path / "live.zip")
    kept = another.query("SELECT original FROM recordings_sample")
    assert 1 <= len(kept) <= len(samples)
    assert all((another.data / "files" / name).is_file() for (name,) in kept)
    assert another.query("SELECT count(*) FROM analysis_job") == [(len(kept),)]
    assert not another.query("SELECT 1 FROM analysis_job WHERE status='done' AND draft_id IS NULL")


def test_a_patient_erased_during_a_backup_is_not_in_it(source, server, tmp_path):
    copy_data(source, server)
    target = tmp_path / "raced.zip"
    assert server.python(ERASE_IN_MID_BACKUP.format(target=str(target))).strip() == "[]"
    with ZipFile(target) as archive:
        assert b"Test Zo" not in archive.read("records/patients.patient.jsonl")


def test_a_restore_does_not_bring_back_someone_erased_since_or_says_that_it_may(
    source, server, another, full_stack, tmp_path
):
    def has_them(restored):
        return bool(restored.query("SELECT 1 FROM patients_patient WHERE name LIKE ?", "Test Zo%"))

    copy_data(source, server)
    (disk := tmp_path / "disk").mkdir()
    succeeds(server, "backup", disk / "old.zip")
    server.python(ERASE)

    elsewhere = Server(tmp_path / "elsewhere")
    elsewhere.variables |= full_stack
    assert "Erased again" in elsewhere.run("restore", disk / "old.zip").stdout
    assert not has_them(elsewhere)
    assert elsewhere.python(LIST_FILES) == server.python(LIST_FILES)

    lone = (disk / "old.zip").rename(tmp_path / "old.zip")
    assert "may be back" in another.run("restore", lone).stderr
    assert has_them(another)
    shutil.copy(disk / "erased-ids.txt", another.data)
    assert not has_them(another.start("--no-worker"))


def test_an_encrypted_backup_opens_only_with_its_key(source, server, tmp_path):
    key, other = Identity.generate(), Identity.generate()
    (right := tmp_path / "right").write_text(f"# public key: {key.to_public()}\r\n{key}\r\n")
    (wrong := tmp_path / "wrong").write_text(str(other))
    said = refusal(source, "backup", tmp_path, "--encrypt-to", key)
    assert ("begins with age1" in said, str(key) in said) == (True, False)
    succeeds(source, "backup", tmp_path, "--encrypt-to", key.to_public())
    (backup,) = tmp_path.glob("hearken-*.zip.age")
    assert b"manifest.json" not in backup.read_bytes()

    assert "--key" in refusal(server, "restore", backup)
    assert "another's" in refusal(server, "restore", "--check", backup, "--key", wrong)
    (cut := tmp_path / "cut").write_bytes(backup.read_bytes()[:-1000])
    assert "damaged" in refusal(server, "restore", "--check", cut, "--key", right)
    succeeds(server, "restore", backup, "--key", right)
    assert contents(server) == contents(source)


def test_what_a_killed_backup_left_is_removed_and_one_in_progress_is_not(source, tmp_path):
    with pytest.raises(AssertionError):
        source.python(KILL_IN_MID_BACKUP.format(target=str(tmp_path / "killed.zip")))
    assert len(list(tmp_path.glob("killed.zip.*.hearken-unfinished"))) == 1
    (of_0_2_0 := tmp_path / ".old.zip.k3j_x9ab").mkdir()
    for name in ("backup.zip", "accounts.clinic"):
        (of_0_2_0 / name).touch()
    with unfinished.writing(tmp_path / "slow.zip"):
        succeeds(source, "backup", tmp_path / "next.zip")
    assert {path.name for path in tmp_path.iterdir()} == {"slow.zip", "next.zip", "erased-ids.txt"}


def test_a_lost_or_changed_file_is_named_and_the_rest_is_saved(source, server, tmp_path):
    copy_data(source, server)
    lost, changed, *_ = (server.data / "files" / "originals").iterdir()
    lost.unlink()
    changed.write_bytes(b"changed")
    said = refusal(server, "backup", tmp_path / "faulty.zip")
    assert f"{lost.name} is missing" in said
    assert f"{changed.name} has changed" in said
    assert "is whole" in server.run("restore", "--check", tmp_path / "faulty.zip").stdout
    assert "exists already" in refusal(server, "backup", tmp_path / "faulty.zip")


def rewritten(backup, target, change):
    with ZipFile(backup) as old, ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


def test_a_damaged_or_newer_backup_is_refused_before_anything_is_written(source, server, tmp_path):
    def alter_audio(name, content):
        return content + b"!" if name.startswith("files/playback") else content

    def from_the_future(name, content):
        return content.replace(b'"migrations": [', b'"migrations": ["analysis.9999_later",')

    cut = tmp_path / "cut.zip"
    cut.write_bytes(source.backup.read_bytes()[:-1000])
    for backup, cause in [
        (cut, "cut off"),
        (tmp_path / "absent.zip", "No such file"),
        (rewritten(source.backup, tmp_path / "altered.zip", alter_audio), "has changed"),
        (rewritten(source.backup, tmp_path / "later.zip", from_the_future), "newer version"),
    ]:
        assert cause in refusal(server, "restore", backup)
    assert not server.query("SELECT name FROM sqlite_master")
    assert not (server.data / "files").exists()


def test_only_an_empty_and_stopped_server_with_the_right_key_is_restored_into(source, server):
    assert "holds a clinic" in refusal(source, "restore", source.backup)
    server.start("--no-worker")
    assert "already using" in refusal(server, "restore", source.backup)
    server.close()

    foreign = server.data / "files" / "foreign"
    foreign.parent.mkdir(exist_ok=True)
    foreign.write_text("another server's")
    assert "other files" in refusal(server, "restore", source.backup)
    foreign.unlink()
    server.variables["HEARKEN_SECRET_KEY"] = "another key"
    assert "HEARKEN_SECRET_KEY" in refusal(server, "restore", source.backup)
    del server.variables["HEARKEN_SECRET_KEY"]

    succeeds(server, "restore", source.backup)
    assert server.query("SELECT count(*) FROM accounts_clinic") != [(0,)]

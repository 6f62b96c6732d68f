import pytest

from tests.server import MODELS_PATIENCE_SECONDS, Visitor, wait_until
from webapp.benchmarks.server import free_port


def findings(server, *arguments):
    ran = server.run("doctor", *arguments)
    assert ran.returncode == ("PROBLEM" in ran.stdout), ran.stderr
    return ran.stdout


def test_the_doctor_passes_a_sound_server_and_names_each_fault(server, tmp_path):
    # With no speech models here, the doctor must say so and fetch none.
    server.variables["HF_HOME"] = server.variables["HF_HUB_CACHE"] = str(tmp_path / "no models")
    visitor = Visitor(server.start())
    for text in ("Secretword one", "Secretword two"):
        visitor.page_once_ended(visitor.add_transcript(text))
    assert "PROBLEM" not in findings(server, "--quick")

    server.process.terminate()
    server.process.wait()
    lost, changed = (server.data / "files" / "originals").iterdir()
    lost.unlink()
    changed.write_text("changed")
    changed.with_name("stray").touch()
    said = findings(server)
    for finding in (
        "PROBLEM  workers   None is alive",
        f"PROBLEM  files     originals/{lost.name} is missing",
        f"PROBLEM  files     originals/{changed.name} has changed",
        "warning  files     No record names originals/stray",
        "warning  models    The speech models are not on this machine",
    ):
        assert finding in said
    assert "Secretword" not in said
    assert not list((tmp_path / "no models").rglob("*.safetensors"))

    server.variables["HEARKEN_MODELS"] = str(tmp_path)
    assert "holds no trained models" in findings(server, "--quick")


def test_the_doctor_goes_on_past_services_that_are_down_and_prints_no_password(server, s3):
    closed = f"hearken:Secretword@127.0.0.1:{free_port()}"
    server.variables |= s3.new_bucket() | {
        "DATABASE_URL": f"postgres://{closed}/hearken",
        "HEARKEN_BROKER_URL": f"redis://{closed}/0",
        "HEARKEN_S3_BUCKET": "no-such-bucket",
    }
    said = findings(server)
    for part in ("PROBLEM  database", "PROBLEM  broker", "PROBLEM  storage", " disk "):
        assert part in said
    assert "Secretword" not in said

    del server.variables["HEARKEN_S3_SECRET_KEY"]
    assert "needs HEARKEN_S3_ACCESS_KEY and HEARKEN_S3_SECRET_KEY" in server.run("doctor").stderr


@pytest.mark.models
def test_the_doctor_loads_the_models_that_a_worker_has_fetched(server):
    server.start(preload=True)
    wait_until(lambda: "The speech models are" in server.log, MODELS_PATIENCE_SECONDS)
    assert "and the speech models load" in findings(server)

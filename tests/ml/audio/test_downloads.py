import socket

import pytest
from huggingface_hub import constants

from ml.models.downloads import REVISIONS, ModelUnavailable, fetch_model
from ml.types import Stage

REPO = "openai/whisper-small"
FILES = ["config.json", "merges.txt", "vocab.json"]


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))


@pytest.mark.models
def test_a_model_downloads_once_with_progress_by_bytes(monkeypatch):
    reports = []
    folder = fetch_model(REPO, FILES, lambda *report: reports.append(report))
    sizes = [(folder / name).stat().st_size for name in FILES]
    stages, shares = zip(*reports, strict=True)
    assert set(stages) == {Stage.DOWNLOADING}
    assert list(shares) == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert pytest.approx(sum(sizes[:2]) / sum(sizes)) in shares

    for method in ("connect", "send", "sendall"):
        monkeypatch.setattr(socket.socket, method, lambda *_: pytest.fail("used the network"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert fetch_model(REPO, FILES, lambda *_: pytest.fail("downloaded again")) == folder


@pytest.mark.models
def test_a_file_in_a_subfolder_is_found_under_the_folder_given_back():
    name = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json"
    folder = fetch_model("rhasspy/piper-voices", [name])
    assert (folder / name).is_file()
    assert fetch_model("rhasspy/piper-voices", [name]) == folder


def test_a_cached_model_of_another_revision_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    cached = tmp_path / "hub" / "models--openai--whisper-small"
    newer = cached / "snapshots" / ("f" * 40)
    newer.mkdir(parents=True)
    (newer / "config.json").write_text("{}")
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(newer.name)
    with pytest.raises(ModelUnavailable):
        fetch_model(REPO, ["config.json"])
    pinned = newer.rename(newer.with_name(REVISIONS[REPO]))
    assert fetch_model(REPO, ["config.json"]) == pinned


def test_with_no_network_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelUnavailable, match=r"whisper-small.*internet connection"):
        fetch_model(REPO, FILES)


@pytest.mark.models
def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "hub").write_text("a file in the way")
    with pytest.raises(ModelUnavailable, match=r"hub.* cannot be written"):
        fetch_model(REPO, FILES)

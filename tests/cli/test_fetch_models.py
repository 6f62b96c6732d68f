import os
import subprocess
import sys

import pytest


def fetch_models(**variables):
    command = [sys.executable, "-m", "hearken", "fetch-models"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.models
def test_once_fetched_every_model_is_found_with_no_network():
    assert fetch_models().returncode == 0
    again = fetch_models(HF_HUB_OFFLINE="1")
    assert (again.returncode, again.stderr) == (0, "")


def test_with_no_network_and_no_models_it_says_which_it_could_not_fetch(tmp_path):
    result = fetch_models(HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path))
    assert result.returncode == 1
    assert "openai/whisper-small could not be downloaded" in result.stderr

"""Fetches pretrained models into the Hugging Face cache, once."""

import errno
import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from ml.types import Progress, Stage

# Hearken's own weights were fitted to these very files, and a publisher may replace theirs.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "facebook/wav2vec2-base-960h": "22aad52d435eb6dbaf354bdad9b0da84ce7d6156",
    "onnx-community/pyannote-segmentation-3.0": "733a93b6473d019a773298e08cefa686894b1854",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "rhasspy/piper-voices": "787e2bde51f316fdd6727dbe37b765f37c766413",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}


class ModelUnavailable(Exception):
    """A model that cannot be fetched or loaded. The message says why, in plain words."""


def fetch_model(repo: str, files: Sequence[str], progress: Progress | None = None) -> Path:
    """The folder that holds `files`. If they are all cached, the network is not touched."""
    if folder := cached_folder(repo, files):
        return folder
    progress = progress or (lambda stage, share: None)
    progress(Stage.DOWNLOADING, 0.0)
    try:
        return _download(repo, files, progress)
    except Exception as error:  # the hub, its HTTP client and its Xet client share no base class
        raise ModelUnavailable(explain_failure(repo, error)) from error


def pinned_name(repo: str) -> str:
    """How a result names a downloaded model."""
    return f"{repo}@{REVISIONS[repo][:12]}"


def explain_failure(model: str, error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        cause = "the disk is full. Free some space and try again."
    elif isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EROFS, errno.ENOTDIR):
        cause = f"{error.filename} cannot be written to."
    elif isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
        cause = "its host does not have it, or refused the request."
    else:
        cause = (
            "its host could not be reached. Check the internet connection and try again. "
            "It is needed only until the models have downloaded."
        )
    return f"The model {model} could not be downloaded: {cause}"


def cached_folder(repo: str, files: Sequence[str]) -> Path | None:
    paths = [try_to_load_from_cache(repo, name, revision=REVISIONS[repo]) for name in files]
    if not all(isinstance(path, str) for path in paths):
        return None
    return _folder_of(str(paths[0]), files[0])


def _download(repo: str, files: Sequence[str], progress: Progress) -> Path:
    download = partial(hf_hub_download, repo, revision=REVISIONS[repo])
    plans: list[Any] = [download(name, dry_run=True) for name in files]
    sizes = [(plan.file_size or 0) * plan.will_download for plan in plans]
    total, done, share = max(1, sum(sizes)), 0, 0.0

    class Bar(tqdm):
        """Draws nothing, and reports each file's bytes as a share of all the files'."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            nonlocal share
            self.n += n or 0
            # Xet runs two bars for one file, and a retry winds its bar back.
            share = max(share, min(1.0, (done + self.n) / total))
            progress(Stage.DOWNLOADING, share)

    for name, size in zip(files, sizes, strict=True):
        path = download(name, tqdm_class=Bar)
        done += size
    progress(Stage.DOWNLOADING, 1.0)
    return _folder_of(str(path), files[-1])


def _folder_of(path: str, name: str) -> Path:
    return Path(path).parents[name.count("/")]

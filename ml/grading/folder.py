"""The files of one trained grader."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ml.models.folder import ModelFolderError
from ml.options import PACKAGED_MODELS

PACKAGED_GRADER = PACKAGED_MODELS / "grading"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class GraderFolder:
    path: Path

    @property
    def language(self) -> Path:
        return self.path / "language"

    def weights(self, name: str) -> Path:
        return self.path / f"{name}.safetensors"

    def settings(self) -> dict:
        file = self.path / "grader.json"
        if not file.is_file():
            raise ModelFolderError(
                f"{self.path} holds no grader. Give a folder that `hearken train --grading` wrote."
            )
        settings = json.loads(file.read_bytes())
        if settings["format"] != FORMAT:
            raise ModelFolderError(f"The grader in {self.path} needs a newer version of Hearken.")
        return settings

    def write_settings(self, **facts: object) -> None:
        text = json.dumps({"format": FORMAT, **facts}, indent=1)
        (self.path / "grader.json").write_text(text + "\n", encoding="utf-8")

    def version(self) -> str:
        """A digest that changes with any of its trained files."""
        digest = hashlib.sha256()
        for file in sorted(self.path.rglob("*")):
            if file.is_file() and file.suffix != ".md":
                digest.update(file.read_bytes())
        return digest.hexdigest()[:12]

"""The files of one trained set of models."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from ml.options import ModelSet

FORMAT = 1


class ModelFolderError(Exception):
    """A folder that does not hold a trained set. The message says what is wrong."""


def speaker_key(speaker: str) -> str:
    """How a manifest names a speaker that was trained on, since a clinic's are its patients."""
    return hashlib.sha256(speaker.encode()).hexdigest()[:10]


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """Each fold has one or two heads, and a fusion, that never met that fold's speakers."""

    path: Path

    @property
    def manifest_file(self) -> Path:
        return self.path / "manifest.json"

    @property
    def adapter(self) -> Path:
        return self.path / "adapter.safetensors"

    @property
    def phones(self) -> Path:
        return self.path / "phones.safetensors"

    @property
    def tagger_files(self) -> list[Path]:
        return sorted(file for file in self.path.glob("tagger.*") if file.suffix != ".md")

    def head(self, fold: str) -> Path:
        return self.path / f"head-{fold}.safetensors"

    def second_head(self, fold: str) -> Path:
        return self.path / f"head-{fold}-takes.safetensors"

    def heads(self, fold: str) -> list[Path]:
        second = self.second_head(fold)
        return [self.head(fold), *([second] if second.is_file() else [])]

    def fusion(self, fold: str | None = None) -> Path:
        return self.path / (f"fusion-{fold}.json" if fold else "fusion.json")

    def manifest(self) -> dict:
        if not self.manifest_file.is_file():
            raise ModelFolderError(
                f"{self.path} holds no trained models. Give a folder that `hearken train` wrote."
            )
        manifest = json.loads(self.manifest_file.read_bytes())
        if manifest["format"] != FORMAT:
            raise ModelFolderError(f"The models in {self.path} need a newer version of Hearken.")
        return manifest

    def write_manifest(self, **facts: object) -> None:
        self.manifest_file.write_text(
            json.dumps({"format": FORMAT, **facts}, indent=1) + "\n", "utf-8"
        )

    def version(self) -> str:
        """The set's name, and a digest that changes with any of its trained files."""
        digest = hashlib.sha256()
        for file in sorted(self.path.iterdir()):
            if file.is_file() and file.suffix != ".md":
                digest.update(file.read_bytes())
        return f"{self.manifest()['name']} {digest.hexdigest()[:12]}"


def find_models(name: str) -> ModelFolder:
    """A packaged set by its name, or a folder that `hearken train` wrote."""
    if name in list(ModelSet):
        return ModelFolder(ModelSet(name).folder)
    if not Path(name).is_dir():
        raise ModelFolderError(f"--models takes full, open or a folder, and {name} is none.")
    models = ModelFolder(Path(name))
    models.manifest()
    return models

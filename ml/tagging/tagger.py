"""One interface to the three sequence models."""

import hashlib
import json
from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from ml.counting.labels import labels_for
from ml.tagging.patterns import find_patterns
from ml.types import Event, InputError, Label

MANIFEST = "tagger.json"


class TaggerKind(StrEnum):
    CRF_NGRAM = "crf-ngram"
    CRF_AUX = "crf-aux"
    BLSTM = "blstm"

    @property
    def file_name(self) -> str:
        return "tagger.safetensors" if self is TaggerKind.BLSTM else "tagger.crfsuite"


DEFAULT_KIND = TaggerKind.CRF_AUX


class SequenceModel(Protocol):
    def marginals(self, tokens: Sequence[str]) -> list[dict[Label, float]]: ...

    def tag(self, tokens: Sequence[str]) -> list[Label]: ...


@dataclass(frozen=True, slots=True)
class Tagger:
    """A model held to what spelling allows. Tokens are one utterance's, in any letter case."""

    model: SequenceModel
    kind: TaggerKind
    # The kind, and a digest of the weights.
    version: str

    def marginals(self, tokens: Sequence[str]) -> list[dict[Label, float]]:
        """The model's own probability of every label for each token."""
        return self.model.marginals([token.lower() for token in tokens]) if tokens else []

    def events(self, tokens: Sequence[str], pauses: Set[int] = frozenset()) -> list[Event]:
        """Events that index `tokens`. `pauses` holds the tokens that a typed comma follows."""
        lower = [token.lower() for token in tokens]
        return find_patterns(lower, self.marginals(lower), pauses)

    def tag(self, tokens: Sequence[str]) -> list[Label]:
        return labels_for(len(tokens), self.events(tokens))


def load_tagger(models_folder: Path) -> Tagger:
    try:
        kind = TaggerKind(json.loads((models_folder / MANIFEST).read_text("utf-8"))["kind"])
        path = models_folder / kind.file_name
        version = f"{kind} {hashlib.sha256(path.read_bytes()).hexdigest()[:8]}"
        return Tagger(_load_model(kind, path), kind, version)
    except (OSError, ValueError, KeyError) as error:
        raise InputError(
            f"{models_folder} holds no usable tagger ({error}). `hearken train` makes one."
        ) from error


def _load_model(kind: TaggerKind, path: Path) -> SequenceModel:
    # Imported here, so that a transcript is tagged without loading torch.
    if kind is TaggerKind.BLSTM:
        from ml.tagging.blstm import Blstm

        return Blstm.load(path)
    from ml.tagging.crf import Crf

    return Crf(path, auxiliary=kind is TaggerKind.CRF_AUX)

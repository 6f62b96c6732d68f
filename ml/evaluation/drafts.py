"""Runs the product's own engine on examples, always with models that never met the speaker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from ml.acoustic.head import load_heads
from ml.audio.decode import decode
from ml.counting.voices import patient_only
from ml.engine import Engine
from ml.evaluation.cached_engine import CachedEngine
from ml.fusion.weighing import Fusion, load_fusion
from ml.models.folder import ModelFolder, speaker_key
from ml.tagging import load_tagger
from ml.training.cached_recogniser import CachedRecogniser
from ml.training.corpora import ALWAYS_TRAINED
from ml.training.dataset import Dataset
from ml.training.example import Example
from ml.types import Analysis, Word


@dataclass(frozen=True, slots=True)
class Draft:
    example: Example
    analysis: Analysis


class Drafter:
    def __init__(self, models: ModelFolder, data: Dataset) -> None:
        self.models, self.data, self.manifest = models, data, models.manifest()
        self._engines: dict[str | None, Engine] = {}

    @cached_property
    def recogniser(self) -> CachedRecogniser:
        return CachedRecogniser(self.models, self.data.cache)

    def can_score(self, example: Example) -> bool:
        return ALWAYS_TRAINED not in (example.fold, self._fold_trained_in(example))

    def engine_for(self, example: Example) -> Engine:
        """For a speaker new to the whole set, the engine that users get."""
        return self._engine_without(self._fold_trained_in(example))

    def whole(self, path: Path) -> Analysis:
        """What a user with default settings gets for a recording of a new speaker."""
        return CachedEngine.of(self._engine_without(None)).draft(decode(path).samples)

    def _engine_without(self, fold: str | None) -> Engine:
        if fold not in self._engines:
            folds = [fold] if fold else self.manifest["folds"]
            heads = load_heads(self.models, folds)
            if fold:
                tagger = self.data.tagger_without(
                    fold, self.models, self.manifest["non_commercial"]
                )
            else:
                tagger = load_tagger(self.models.path)
            fusion = load_fusion(self.models.fusion(fold))
            self._engines[fold] = Engine(self.recogniser, heads, tagger, fusion)
        return self._engines[fold]

    def drafts(
        self, examples: Sequence[Example], with_passage: bool = False, fusion: Fusion | None = None
    ) -> list[Draft]:
        examples = [example for example in examples if self.can_score(example)]
        self.recogniser.prepare(example.samples for example in examples)
        drafts = []
        for example in tqdm(examples, "drafting", mininterval=5):
            passage = _intended_text(example) if with_passage else None
            engine = self.engine_for(example)
            engine = replace(engine, fusion=fusion or engine.fusion)
            drafts.append(Draft(example, patient_only(engine.draft(example.samples, passage))))
        return drafts

    def unchecked(self, example: Example) -> Draft:
        """Only the decoder's words, before the phone model has its say."""
        windows = [states for _, states in example.windows(self.data.cache)]
        guesses = (guess for each in self.recogniser.transcribe(windows) for guess in each.guesses)
        return Draft(example, Analysis(tuple(Word(guess.text) for guess in guesses)))

    def _fold_trained_in(self, example: Example) -> str | None:
        return self.manifest["speakers"].get(speaker_key(example.speaker))


def _intended_text(example: Example) -> str:
    extra = {index for event in example.events for index in event.extra}
    return " ".join(word.text for index, word in enumerate(example.words) if index not in extra)

"""A data folder: either the public corpora or a clinic's own labelled recordings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ml.models.folder import ModelFolder
from ml.tagging import Tagger, load_tagger
from ml.training import examples
from ml.training.cache import Cache
from ml.training.clinic_examples import clinic_examples
from ml.training.corpora import Corpus
from ml.training.example import Example
from ml.training.labelled_folder import LabelledRecording, read_labelled_folder
from ml.training.takes import make_take
from ml.training.text import train_tagger

TAKES, LIFELIKE_TAKES = 4, 2


@dataclass(frozen=True)
class Dataset:
    folder: Path
    cache: Cache
    seed: int

    @property
    def is_public(self) -> bool:
        return (self.folder / Corpus.FLUENT / "utterances.csv").is_file()

    @cached_property
    def recordings(self) -> Sequence[LabelledRecording]:
        return [] if self.is_public else read_labelled_folder(self.folder)

    @cached_property
    def open_examples(self) -> list[Example]:
        """All that carries no non-commercial term."""
        if not self.is_public:
            return list(clinic_examples(self.recordings))
        return [
            *examples.fluent_examples(self.folder, self.cache, self.seed),
            *examples.voice_examples(self.folder, self.cache, self.seed),
        ]

    @cached_property
    def clips(self) -> list[Example]:
        return list(examples.clip_examples(self.folder, self.seed))

    @cached_property
    def lifelike(self) -> list[Example]:
        takes = range(LIFELIKE_TAKES if self.is_public else 0)
        made = (examples.lifelike_examples(self.folder, self.cache, self.seed, n) for n in takes)
        return [example for take in made for example in take]

    @cached_property
    def takes(self) -> list[list[Example]]:
        """For the full set's second heads."""
        sources = list(examples.sources(self.folder, self.cache, self.seed))
        return [
            list(make_take(sources, examples.seeded(self.seed, "take", number)))
            for number in range(TAKES)
        ]

    def examples(self, non_commercial: bool) -> list[Example]:
        """Lifelike stutters stand in for real ones. Beside them, they only add false alarms."""
        return self.open_examples + (self.clips if non_commercial else self.lifelike)

    def tagger_without(self, fold: str, models: ModelFolder, non_commercial: bool) -> Tagger:
        """The set's tagger, or where that has read this fold's transcripts, one that has not."""
        if not (self.is_public and non_commercial):
            return load_tagger(models.path)
        key = [*(file.read_bytes() for file in models.tagger_files), f"{fold} {self.seed}".encode()]
        folder = self.cache.folder / "taggers" / self.cache.digest(key)
        if not folder.exists():
            unfinished = folder.with_suffix(".unfinished")
            train_tagger(
                self.folder, unfinished, non_commercial=True, seed=self.seed, held_out_fold=fold
            )
            unfinished.rename(folder)
        return load_tagger(folder)

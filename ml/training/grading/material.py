"""All that the grader learns from and is scored on, worked out when first needed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from tqdm import tqdm

from ml.asr.recogniser import HeardWord
from ml.grading.evidence import Evidence
from ml.models.folder import ModelFolder, speaker_key
from ml.text.lexicon import FILLERS
from ml.training.cache import Cache
from ml.training.corpora import ALWAYS_TRAINED
from ml.training.examples import seeded
from ml.training.grading.cached_listener import CachedListener, Recognition
from ml.training.grading.channels import any_channel, as_graded
from ml.training.grading.readings import Reading, read_readings

# Sentences a speaker. Each costs another pass of the speech models, and more add little.
DEGRADED, SWAPPED, RECOGNISED = 2, 2, 8


class Material:
    def __init__(self, data: Path, models: ModelFolder, cache: Cache, seed: int = 0) -> None:
        self.data, self.seed = data, seed
        self.readings = read_readings(data)
        self._speakers = models.manifest()["speakers"]
        self.listener = CachedListener(models, cache)

    def is_new(self, reading: Reading) -> bool:
        """Whether the speaker is one that the recogniser and the phone model never met."""
        return self._speakers.get(speaker_key(reading.speaker)) != ALWAYS_TRAINED

    def first(self, count: int, only_new: bool = False) -> list[Reading]:
        """So many of each speaker's sentences."""
        taken: Counter[str] = Counter()
        chosen = []
        for reading in self.readings:
            taken[reading.speaker] += 1
            if taken[reading.speaker] <= count and (self.is_new(reading) or not only_new):
                chosen.append(reading)
        return chosen

    def rng(self, purpose: str, reading: Reading) -> np.random.Generator:
        return seeded(self.seed, f"{purpose} {reading.path.name}")

    @cached_property
    def read(self) -> dict[Reading, Evidence]:
        return self.evidence({reading: reading.words for reading in self.readings})

    @cached_property
    def degraded(self) -> dict[Reading, Evidence]:
        found = {
            each: self.listener.evidence(
                as_graded(any_channel(each.samples, self.rng("channel", each))), each.words
            )
            for each in tqdm(self.first(DEGRADED), "other channels", mininterval=30)
        }
        return {reading: evidence for reading, evidence in found.items() if evidence}

    @cached_property
    def swapped(self) -> dict[Reading, Evidence]:
        """Against another sentence's text."""
        readings = self.first(SWAPPED)
        others = (self.rng("text", each).integers(len(self.readings)) for each in readings)
        texts = {each: self.readings[n].words for each, n in zip(readings, others, strict=True)}
        return self.evidence({each: text for each, text in texts.items() if text != each.words})

    @cached_property
    def recognised(self) -> dict[Reading, Recognition]:
        return self.listener.recognise(self.first(RECOGNISED, only_new=True))

    @cached_property
    def free(self) -> dict[Reading, Evidence]:
        """Against the words recognised, as if there had been no text."""
        return self.evidence({each: said(heard.words) for each, heard in self.recognised.items()})

    def evidence(self, texts: Mapping[Reading, Sequence[str]]) -> dict[Reading, Evidence]:
        """What is not one piece of speech is left out."""
        found = {
            reading: self.listener.evidence(reading, words)
            for reading, words in tqdm(texts.items(), "listening", mininterval=30)
        }
        return {reading: evidence for reading, evidence in found.items() if evidence}


def is_word(heard: Sequence[HeardWord]) -> np.ndarray:
    """Fillers are in no text, so they are neither right nor wrong."""
    return np.array([word.text not in FILLERS for word in heard], bool)


def said(heard: Sequence[HeardWord]) -> list[str]:
    return [word.text for word in heard if word.text not in FILLERS]


def right_places(text: Sequence[str], words: Sequence[str]) -> np.ndarray:
    """For each recognised word its place in the text, or -1 if it is wrong."""
    places = np.full(len(words), -1)
    for block in Levenshtein.editops(text, words).as_matching_blocks():
        places[block.b : block.b + block.size] = range(block.a, block.a + block.size)
    return places

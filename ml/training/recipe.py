"""Makes a set of models from a data folder, part by part."""

import shutil
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ml.acoustic.head import Head, load_heads
from ml.acoustic.hearing import hear
from ml.asr.adapter import Adapter
from ml.asr.phones import PhoneModel
from ml.fusion.weighing import load_fusion, save_fusion
from ml.models.folder import ModelFolder, speaker_key
from ml.models.layers import load_network, save_network
from ml.training.adapter import train_adapter
from ml.training.cached_recogniser import CachedRecogniser
from ml.training.corpora import ALWAYS_TRAINED, FOLDS, Corpus
from ml.training.dataset import Dataset
from ml.training.example import Example, Style
from ml.training.examples import seeded
from ml.training.fitting import draw
from ml.training.fusion import WITHOUT_REAL_STUTTERS, fit_fusion, stricter, trials_of
from ml.training.head import Lesson, make_lesson, new_head, train_head
from ml.training.phones import train_phones
from ml.training.takes import speaker_shares
from ml.training.text import train_tagger
from ml.types import InputError

# When the clips are added, this share of the earlier examples is seen again, so as not to forget.
REHEARSED_SHARE = 0.4
# At full strength the adapter writes the podcasts' subject: "the stutter term" for "the start of
# term". Weakened to this, it gives way to what Whisper hears, and still writes repeats and fillers.
ADAPTER_SHARE = 0.7
PHONE_EPOCHS, FURTHER_PHONE_EPOCHS = 10, 5
# Each head starts afresh, since heads that share a start make the same mistakes.
HEAD_EPOCHS, PLANTED_HEAD_EPOCHS, HEAD_RATE, BATCH_FRAMES = 6, 4, 2e-3, 1500
# How often an example is drawn in an epoch: beside real stutters, and where there are none.
# Planted ones teach the attempts and their times, but too many blunt a head for real ones.
SHARES_BESIDE_REAL = {Style.PLAIN: 0.3, Style.PLANTED: 0.2}
SHARES_WITHOUT_REAL = {Style.PLAIN: 0.5, Style.PLANTED: 0.5, Style.LIFELIKE: 1.0}
# The second heads meet the takes in turn, each time with this share of the clips as they are.
TAKE_ROUNDS, TAKE_BATCH_FRAMES, UNCHANGED_SHARE = 16, 3000, 0.25
CLINIC_EPOCHS, CLINIC_RATE = 4, 2e-4
# In log odds. The packaged thresholds allow for heads that are shy in whole recordings, and heads
# that have learnt from such recordings are not.
CLINIC_STRICTNESS = 0.5


class Part(StrEnum):
    ADAPTER = "adapter"
    PHONES = "phones"
    TAGGER = "tagger"
    HEADS = "heads"
    FUSION = "fusion"


@dataclass(frozen=True)
class Recipe:
    """`start` is the set to go on from: for the full set an open one, for a clinic either."""

    data: Dataset
    out: ModelFolder
    start: ModelFolder | None
    non_commercial: bool
    # Called before a clinic's heads of each fold, with the share of them that is done.
    on_head: Callable[[float], None] = lambda share: None

    def make(self, parts: Collection[Part] = tuple(Part)) -> None:
        if len({example.fold for example in self.examples}) < 2:
            raise InputError("Training needs recordings of at least two speakers.")
        self.out.path.mkdir(parents=True, exist_ok=True)
        steps = {Part.HEADS: self._heads}
        if self.data.is_public:
            steps |= {
                Part.ADAPTER: self._adapter,
                Part.PHONES: self._phones,
                Part.TAGGER: self._tagger,
                Part.FUSION: self._fusion,
            }
        elif self.start:
            for kept in (self.start.adapter, self.start.phones, *self.start.tagger_files):
                shutil.copyfile(kept, self.out.path / kept.name)
            # A fusion fitted to a few patients, with no fluent speech to check it, flags too much.
            for fold in (*FOLDS, None):
                fusion = stricter(load_fusion(self.start.fusion(fold)), CLINIC_STRICTNESS)
                save_fusion(fusion, self.out.fusion(fold))
        for part in Part:
            if part in parts and part in steps:
                torch.manual_seed(self.data.seed)
                steps[part](seeded(self.data.seed, part.value))
        self._write_manifest()

    @cached_property
    def examples(self) -> list[Example]:
        return self.data.examples(self.non_commercial)

    def _recogniser_examples(self, rng: np.random.Generator) -> list[Example]:
        """The recogniser is too slow to train by fold, so it meets no speaker of any fold."""
        spelled = (example for example in self.examples if example.style is not Style.LIFELIKE)
        chosen = [example for example in spelled if example.fold == ALWAYS_TRAINED]
        if self.start is None:
            return chosen
        times = [1 if each.corpus is Corpus.STUTTERING else REHEARSED_SHARE for each in chosen]
        return draw(chosen, np.array(times), rng)

    def _adapter(self, rng: np.random.Generator) -> None:
        adapter = load_network(Adapter(), self.start.adapter) if self.start else Adapter()
        train_adapter(adapter, self._recogniser_examples(rng), self.data.cache, rng)
        if self.non_commercial:
            adapter.weaken(ADAPTER_SHARE)
        save_network(adapter, self.out.adapter)

    def _phones(self, rng: np.random.Generator) -> None:
        start = load_network(PhoneModel(), self.start.phones) if self.start else None
        epochs = FURTHER_PHONE_EPOCHS if start else PHONE_EPOCHS
        phones = train_phones(self._recogniser_examples(rng), self.data.cache, rng, epochs, start)
        save_network(phones, self.out.phones)

    def _tagger(self, rng: np.random.Generator) -> None:
        folder, seed = self.data.folder, self.data.seed
        train_tagger(folder, self.out.path, non_commercial=self.non_commercial, seed=seed)

    def _heads(self, rng: np.random.Generator) -> None:
        for fold in FOLDS:
            self.out.second_head(fold).unlink(missing_ok=True)
        lessons, times = self._lessons(self.examples), _times_drawn(self.examples)
        if self.start and not self.data.is_public:
            self._tune_heads(self.start, draw(lessons, CLINIC_EPOCHS * times, rng), rng)
            return
        epochs = HEAD_EPOCHS if self.non_commercial else PLANTED_HEAD_EPOCHS
        self._new_heads(self.out.head, [draw(lessons, epochs * times, rng)], BATCH_FRAMES, rng)
        if self.non_commercial:
            rounds = self._rounds_of_takes(rng)
            self._new_heads(self.out.second_head, rounds, TAKE_BATCH_FRAMES, rng)

    def _tune_heads(
        self, start: ModelFolder, lessons: Sequence[Lesson], rng: np.random.Generator
    ) -> None:
        for fold in FOLDS:
            self.on_head(FOLDS.index(fold) / len(FOLDS))
            others = [lesson for lesson in lessons if lesson.fold != fold]
            for file in start.heads(fold):
                head = load_network(Head(), file)
                train_head(head, [others], rng, CLINIC_RATE, BATCH_FRAMES)
                save_network(head, self.out.path / file.name)

    def _new_heads(
        self,
        file_of: Callable[[str], Path],
        rounds: Sequence[Sequence[Lesson]],
        batch_frames: int,
        rng: np.random.Generator,
    ) -> None:
        for fold in FOLDS:
            others = [[lesson for lesson in each if lesson.fold != fold] for each in rounds]
            # Each lesson once, though it is drawn many times.
            head = new_head(list(dict.fromkeys(others[0])))
            train_head(head, others, rng, HEAD_RATE, batch_frames)
            save_network(head, file_of(fold))

    def _rounds_of_takes(self, rng: np.random.Generator) -> list[list[Lesson]]:
        clips = [example for example in self.data.clips if example.style is Style.PLAIN]
        unchanged, shares = self._lessons(clips), UNCHANGED_SHARE * speaker_shares(clips)
        takes = islice(cycle(map(self._lessons, self.data.takes)), TAKE_ROUNDS)
        return [take + draw(unchanged, shares, rng) for take in takes]

    def _lessons(self, examples: Sequence[Example]) -> list[Lesson]:
        return [make_lesson(example, self.data.cache) for example in tqdm(examples, "encoding")]

    def _fusion(self, rng: np.random.Generator) -> None:
        scored = [e for e in self.examples if e.fold in FOLDS and e.style is Style.PLAIN]
        if not any(example.bags for example in scored):
            for held_out in (*FOLDS, None):
                save_fusion(WITHOUT_REAL_STUTTERS, self.out.fusion(held_out))
            return
        recogniser = CachedRecogniser(self.out, self.data.cache)
        recogniser.prepare(example.samples for example in scored)
        trials = []
        for fold in FOLDS:
            heads = load_heads(self.out, [fold])
            tagger = self.data.tagger_without(fold, self.out, self.non_commercial)
            for example in tqdm([each for each in scored if each.fold == fold], f"fold {fold}"):
                trials += trials_of(example, hear(example.samples, recogniser, heads), tagger)
        for held_out in (*FOLDS, None):
            fusion = fit_fusion(
                [trial for trial in trials if trial.example.fold != held_out],
                [example for example in scored if example.fold != held_out],
            )
            save_fusion(fusion, self.out.fusion(held_out))

    def _write_manifest(self) -> None:
        earlier = self.start.manifest()["speakers"] if self.start else {}
        speakers = {speaker_key(example.speaker): example.fold for example in self.examples}
        # A speaker whose fold has changed since `start` is known to every head.
        moved = {key for key, fold in speakers.items() if earlier.get(key, fold) != fold}
        name = "full" if self.non_commercial else "open"
        self.out.write_manifest(
            name=name if self.data.is_public else f"{name}, with a clinic's own data",
            non_commercial=self.non_commercial,
            seed=self.data.seed,
            folds=FOLDS,
            speakers=earlier | speakers | dict.fromkeys(moved, ALWAYS_TRAINED),
        )


def _times_drawn(examples: Sequence[Example]) -> np.ndarray:
    real = [place for place, example in enumerate(examples) if example.bags]
    shares = SHARES_BESIDE_REAL if real else SHARES_WITHOUT_REAL
    times = np.array([shares.get(example.style, 0.0) for example in examples])
    if real:
        times[real] = speaker_shares([examples[place] for place in real])
    return times

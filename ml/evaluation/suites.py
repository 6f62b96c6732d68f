"""The parts of `hearken evaluate`. Each picks its examples, drafts them and scores the drafts."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from tqdm import tqdm

from ml.acoustic.tracks import LABELLED_TRACKS
from ml.evaluation.draft_intervals import draft_interval_scores
from ml.evaluation.drafts import Draft, Drafter
from ml.evaluation.scores import (
    autocorrelation_scores,
    fluent_scores,
    labelled_scores,
    planted_scores,
    word_error_rate,
)
from ml.evaluation.silences import planted_silences, silence_scores
from ml.evaluation.speakers import evaluate_speakers
from ml.evaluation.taggers import evaluate_taggers
from ml.evaluation.whole_recordings import FOLDER, labelled_recordings
from ml.evaluation.whole_scores import score_whole, whole_scores
from ml.fusion.weighing import Scale
from ml.models.folder import ModelFolder
from ml.training import corpora
from ml.training.conditions import SCORED_CONDITIONS
from ml.training.corpora import FOLDS, Corpus
from ml.training.dataset import Dataset
from ml.training.example import Example, Style
from ml.training.examples import clip_example, join, seeded
from ml.types import InputError

PART_SCALES = {
    "words_alone": Scale({"bias": -10, "written_bias": 10}, threshold=0.5),
    "head_alone": Scale({"head": 1, "written_head": 1}, threshold=0.5),
}


class Evaluation:
    def __init__(self, data: Dataset, models: ModelFolder) -> None:
        self.data, self.drafter = data, Drafter(models, data)

    def suites(self) -> dict[str, Callable[[], object]]:
        return {
            "whole": self.whole,
            "clips": self.clips,
            "joined": self.joined,
            "fluent": self.fluent,
            "learners": self.learners,
            "planted": self.planted,
            "silences": self.silences,
            "passage": self.passage,
            "conditions": self.conditions,
            "parts": self.parts,
            "taggers": self.taggers,
            "speakers": self.speakers,
        }

    @cached_property
    def labelled(self) -> list[Example]:
        if not self.data.is_public:
            return self.data.open_examples
        rows = corpora.stuttering_clips(self.data.folder)
        return [clip_example(row) for row in rows if row.fold in FOLDS]

    @cached_property
    def labelled_drafts(self) -> list[Draft]:
        return self.drafter.drafts(self.labelled)

    def whole(self) -> object:
        """Clinical recordings from start to end, interviewer and all."""
        recordings = labelled_recordings(self.data.folder)
        if not recordings:
            raise InputError(f"{self.data.folder / FOLDER} holds no labelled recordings.")
        drafts = ((each, self.drafter.whole(each.path)) for each in tqdm(recordings, "drafting"))
        scores = [score_whole(*each) for each in drafts]
        return {**whole_scores(scores), "draft_interval": draft_interval_scores(scores)}

    def clips(self) -> object:
        return labelled_scores(self.labelled_drafts)

    def joined(self) -> object:
        """All of each speaker's clips as one recording."""
        ordered = sorted(self.labelled, key=lambda example: example.speaker)
        long = [join(list(clips)) for _, clips in groupby(ordered, lambda each: each.speaker)]
        return labelled_scores(self.drafter.drafts(long))

    def fluent(self) -> object:
        return fluent_scores(self.drafter.drafts(self._unstuttered(Corpus.FLUENT)))

    def learners(self) -> object:
        rows = corpora.fluent_learners(self.data.folder)
        children = {row.speaker for row in rows if row.is_child}
        drafts = self.drafter.drafts(self._unstuttered(Corpus.LEARNERS))
        return {
            "children": fluent_scores([d for d in drafts if d.example.speaker in children]),
            "older": fluent_scores([d for d in drafts if d.example.speaker not in children]),
        }

    def planted(self) -> object:
        return {
            "readers": planted_scores(self.drafter.drafts(self._planted(Corpus.FLUENT))),
            "learners": planted_scores(self.drafter.drafts(self._planted(Corpus.LEARNERS))),
        }

    def silences(self) -> object:
        """Long silent blocks, broken words and long pauses, planted in fluent reading."""
        examples = list(planted_silences(self.data))
        return silence_scores(self.drafter.drafts(examples))

    def passage(self) -> object:
        """The planted recordings again, decoded against their text."""
        return {
            name: planted_scores(self.drafter.drafts(self._planted(corpus), with_passage=True))
            for name, corpus in (("readers", Corpus.FLUENT), ("learners", Corpus.LEARNERS))
        }

    def conditions(self) -> object:
        """On every other clip, since each must be encoded again."""
        chosen = self.labelled[::2]
        results = {"clean": labelled_scores(self.drafter.drafts(chosen))}
        for name, condition in SCORED_CONDITIONS.items():
            rng = seeded(self.data.seed, name)
            changed = [replace(each, samples=condition(each.samples, rng)) for each in chosen]
            results[name] = labelled_scores(self.drafter.drafts(changed))
        return results

    def parts(self) -> object:
        """What is left when a part is taken away."""
        results: dict[str, object] = {}
        for name, scale in PART_SCALES.items():
            fusion = dict.fromkeys(LABELLED_TRACKS, scale)
            clips = labelled_scores(self.drafter.drafts(self.labelled, fusion=fusion))
            fluent = fluent_scores(
                self.drafter.drafts(self._unstuttered(Corpus.FLUENT), fusion=fusion)
            )
            results[name] = {
                "macro_f1": clips["macro_f1"],
                "fluent_percent_ss": fluent["percent_ss"],
            }
        unchecked = [self.drafter.unchecked(draft.example) for draft in self.labelled_drafts]
        return results | {
            "decoder_alone": {"word_error_rate": word_error_rate(unchecked)},
            "autocorrelation_alone": autocorrelation_scores(self.labelled),
        }

    def speakers(self) -> object:
        return evaluate_speakers(self.data.folder, self.data.cache, self.data.seed)

    def taggers(self) -> object:
        folder = self.data.folder / Corpus.STUTTERING
        rows = [row for row in corpora.stuttering_clips(self.data.folder) if row.fold in FOLDS]
        recognised = {
            row.path.relative_to(folder).as_posix(): [word.text for word in draft.analysis.words]
            for row, draft in zip(rows, self.labelled_drafts, strict=True)
        }
        cache = self.data.cache.folder / "compared-taggers"
        return evaluate_taggers(self.data.folder, recognised, self.data.seed, cache)

    def _unstuttered(self, corpus: Corpus) -> list[Example]:
        return [e for e in self.data.open_examples if e.corpus is corpus and e.style is Style.PLAIN]

    def _planted(self, corpus: Corpus) -> list[Example]:
        return [
            example
            for example in self.data.open_examples
            if example.corpus is corpus and example.style is Style.PLANTED and not example.degraded
        ]

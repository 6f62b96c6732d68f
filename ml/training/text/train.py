"""Gathers the text that a tagger learns from, and trains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ml.tagging.tagger import DEFAULT_KIND, Tagger, TaggerKind
from ml.training.corpora import FOLDS
from ml.training.text.augmentation import artificial_examples
from ml.training.text.clips import stuttering_examples
from ml.training.text.examples import Example, from_analysis
from ml.training.text.fit import fit_tagger
from ml.training.text.interviews import interview_examples
from ml.types import Analysis

# Together about the size of the paper's largest set, which a CRF fits in seconds.
INTERVIEW_WORDS = 50_000
ARTIFICIAL_WORDS = 25_000


@dataclass(frozen=True, slots=True)
class TrainingText:
    stuttered: list[Example]
    interviews: list[Example]
    artificial: list[Example]

    @property
    def everything(self) -> list[Example]:
        return [*self.stuttered, *self.interviews, *self.artificial]


def training_text(
    data: Path,
    *,
    non_commercial: bool,
    seed: int,
    held_out_fold: str | None = None,
    extra: Sequence[Analysis] = (),
) -> TrainingText:
    clips = stuttering_examples(data) if non_commercial else []
    stuttered = [clip.example for clip in clips if clip.fold != held_out_fold]
    stuttered += [example for analysis in extra for example in from_analysis(analysis)]
    folds = [fold for fold in FOLDS if fold != held_out_fold]
    interviews = interview_examples(data, folds, INTERVIEW_WORDS, seed)
    artificial = artificial_examples([*stuttered, *interviews], ARTIFICIAL_WORDS, seed)
    return TrainingText(stuttered, interviews, artificial)


def train_tagger(
    data: Path,
    out: Path,
    *,
    non_commercial: bool,
    seed: int,
    held_out_fold: str | None = None,
    extra: Sequence[Analysis] = (),
    kind: TaggerKind = DEFAULT_KIND,
    glove: Path | None = None,
) -> Tagger:
    """Train on whichever corpora `data` holds, and on a clinic's `extra` samples; save in `out`.

    Without `non_commercial`, the stuttering corpus is never opened. `glove` is for the BLSTM.
    """
    text = training_text(
        data, non_commercial=non_commercial, seed=seed, held_out_fold=held_out_fold, extra=extra
    )
    return fit_tagger(TaggerKind(kind), text.everything, out, seed, glove)

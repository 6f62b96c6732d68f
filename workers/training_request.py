"""A clinic's training, as the model process sees it."""

from collections.abc import Callable
from contextlib import redirect_stderr
from dataclasses import dataclass, replace
from functools import partial
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from ml.models.folder import ModelFolder
from ml.options import Options
from ml.types import Progress, Stage
from workers.priority import run_last

if TYPE_CHECKING:
    from ml.pipeline import Analyser


@dataclass(frozen=True, slots=True)
class Score:
    f1: float
    percent_ss_error: float


@dataclass(frozen=True, slots=True)
class Train:
    # The models to go on from, and those to beat.
    options: Options
    in_use: Options
    # All that is read or written lies here, encoded speech too.
    folder: Path

    @property
    def learnt(self) -> Path:
        return self.folder / "learnt"

    @property
    def held_out(self) -> Path:
        return self.folder / "held-out"

    @property
    def out(self) -> Path:
        return self.folder / "models"

    def answer(self, analyser: "Analyser", progress: Progress) -> tuple[Score, Score]:
        """The held-out patients' scores with the models in use, and with the new ones."""
        run_last()
        # Training's progress bars are for a terminal, and not for the server's log.
        with redirect_stderr(StringIO()):
            self._train(progress)
        new = replace(self.options, models=self.out)
        return (
            self._score(self.in_use, lambda share: progress(Stage.SCORING, share / 2)),
            self._score(new, lambda share: progress(Stage.SCORING, (1 + share) / 2)),
        )

    def _train(self, progress: Progress) -> None:
        from ml.asr.whisper import Weights
        from ml.training.cache import Cache
        from ml.training.dataset import Dataset
        from ml.training.recipe import Recipe

        Weights.fetch(progress)
        start, cache = ModelFolder(self.options.models), Cache(self.folder / "cache")
        data, terms = Dataset(self.learnt, cache, seed=0), start.manifest()["non_commercial"]
        on_head = partial(progress, Stage.LEARNING)
        recipe = Recipe(data, ModelFolder(self.out), start, terms, on_head)
        # Into the cache first, since this is the slow part and must report as it goes.
        for done, example in enumerate(recipe.examples):
            progress(Stage.ENCODING, done / len(recipe.examples))
            example.states(cache)
        recipe.make()

    def _score(self, options: Options, report: Callable[[float], None]) -> Score:
        from ml.evaluation.held_out import score_folder

        return Score(*score_folder(self.held_out, options, report))

"""The parts of `hearken evaluate --grading`."""

from collections.abc import Callable
from functools import cached_property, partial

from ml.evaluation.grading import feedback, recognition, robustness, scores
from ml.evaluation.grading.folds import Folds
from ml.evaluation.grading.language import report
from ml.evaluation.grading.recognised_level import recognised_level
from ml.evaluation.grading.speech_flow import speech_flow
from ml.evaluation.grading.ungrammatical import ungrammatical
from ml.grading.folder import GraderFolder
from ml.grading.language.examiner import Examiner
from ml.models.folder import ModelFolder
from ml.training.dataset import Dataset
from ml.training.grading.language.recipe import PARTS
from ml.training.grading.material import Material


class GradingEvaluation:
    """The shipped scorer learnt from every speaker, so one is fitted again for each fold."""

    def __init__(self, data: Dataset, models: ModelFolder, grader: GraderFolder) -> None:
        self.data, self.models, self.grader = data, models, grader

    def suites(self) -> dict[str, Callable[[], object]]:
        return {
            "scores": lambda: scores.scores(self._folds),
            "features": lambda: scores.ablations(self._folds),
            "pronunciation": lambda: feedback.pronunciation(self._folds),
            "refusals": lambda: feedback.refusals(self._folds),
            "recognition": lambda: recognition.recognition(self._folds),
            "engines": lambda: recognition.engines(self._folds, Examiner(self.grader.language)),
            "recognised_level": lambda: recognised_level(
                self._folds.material, Examiner(self.grader.language)
            ),
            "ungrammatical": lambda: ungrammatical(self._folds),
            "channels": lambda: robustness.channels(self._folds),
            "stuttering": lambda: robustness.stuttering(self._folds),
            "speech_flow": lambda: speech_flow(self.data, self.models),
            "long": lambda: robustness.long_answers(self._folds),
            **{part: partial(self._language, part) for part in PARTS},
        }

    def _language(self, part: str) -> object:
        data = self.data
        return report.evaluate(data.folder, self.grader.language, data.cache, [part])[part]

    @cached_property
    def _folds(self) -> Folds:
        return Folds(Material(self.data.folder, self.models, self.data.cache, self.data.seed))

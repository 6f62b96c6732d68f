"""A scorer for each fold, which never met that fold's speakers."""

from collections.abc import Mapping

import numpy as np

from ml.grading.evidence import Evidence
from ml.grading.scorer import Scorer
from ml.grading.types import Estimate, Part
from ml.training.grading.fit import fit_scorer
from ml.training.grading.material import Material
from ml.training.grading.readings import Reading


class Folds:
    def __init__(self, material: Material) -> None:
        self.material = material
        self.names = sorted({reading.fold for reading in material.readings})
        self._scorers: dict[str, Scorer] = {}

    def scorer(self, fold: str) -> Scorer:
        if fold not in self._scorers:
            self._scorers[fold] = fit_scorer(self.material, set(self.names) - {fold})
        return self._scorers[fold]

    def predict(
        self, found: Mapping[Reading, Evidence], read_aloud: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """Means and standard deviations, by reading and part."""
        scores: dict[Reading, dict[Part, Estimate]] = {}
        for fold in self.names:
            if own := {each: found[each] for each in found if each.fold == fold}:
                estimates = self.scorer(fold).scores(list(own.values()), read_aloud)
                scores |= dict(zip(own, estimates, strict=True))
        table = np.array([[(e.value, e.sd) for e in scores[each].values()] for each in found])
        return table[..., 0], table[..., 1]

"""Makes a grader from the learners' corpora, part by part."""

import shutil
from collections.abc import Collection

from ml.grading.folder import PACKAGED_GRADER, GraderFolder
from ml.models.folder import ModelFolder
from ml.training.dataset import Dataset
from ml.training.grading.fit import fit_scorer
from ml.training.grading.material import Material

SPEECH = "speech"


def train_grader(
    data: Dataset, models: ModelFolder, out: GraderFolder, parts: Collection[str]
) -> None:
    """`models` are the speech models to listen with. A new folder gets the packaged grader's
    files for the parts that are not made."""
    scorer = None
    if SPEECH in parts:
        material = Material(data.folder, models, data.cache, data.seed)
        scorer = fit_scorer(material, {reading.fold for reading in material.readings})
    if not out.language.exists():
        cards = shutil.ignore_patterns("*.md")
        shutil.copytree(PACKAGED_GRADER, out.path, ignore=cards, dirs_exist_ok=True)
    if scorer:
        scorer.save(
            out, sentences=len(material.read), speech_models=models.version(), seed=data.seed
        )
    if of_language := [part for part in parts if part != SPEECH]:
        from ml.training.grading.language.recipe import train  # spaCy is slow to load

        train(data.folder, out.language, data.cache, of_language)

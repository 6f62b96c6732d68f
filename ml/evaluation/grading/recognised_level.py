"""What real recognition errors do to the level, on learners' read sentences."""

from collections import defaultdict

from ml.evaluation.grading.figures import mean
from ml.evaluation.statistics import Figure
from ml.grading.language.examiner import Examiner
from ml.training.grading.material import Material, said


def recognised_level(material: Material, examiner: Examiner) -> dict[str, Figure]:
    """For each speaker, the level of the words recognised less that of the texts they read."""
    by_speaker = defaultdict(list)
    for reading in material.recognised:
        by_speaker[reading.speaker].append(reading)
    changes = {}
    for speaker, readings in by_speaker.items():
        true = examiner.level([each.words for each in readings])
        heard = examiner.level([said(material.recognised[each].words) for each in readings])
        if true and heard:
            changes[speaker] = heard.value - true.value
    return {
        "mean_change": mean(changes, changes.values()),
        "mean_size_of_change": mean(changes, map(abs, changes.values())),
    }

"""How often a candidate who is not marked as stuttering is referred for the flow of speech."""

from collections import defaultdict
from collections.abc import Mapping

from ml.evaluation.drafts import Drafter
from ml.evaluation.grading.figures import mean
from ml.grading.speech_flow import flow_of, is_often_broken
from ml.grading.types import SpeechFlow
from ml.models.folder import ModelFolder
from ml.training import corpora
from ml.training.dataset import Dataset
from ml.training.example import Example, Style
from ml.training.examples import clip_example
from ml.training.grading.material import Material

# About 15 seconds of speech for each speaker, which is less than any real test gives.
RECORDINGS = 5
LEARNERS = 40


def speech_flow(data: Dataset, models: ModelFolder) -> dict[str, object]:
    drafter, material = Drafter(models, data), Material(data.folder, models, data.cache, data.seed)
    readings = material.first(RECORDINGS, only_new=True)
    speakers = list(dict.fromkeys(each.speaker for each in readings))
    # Taken evenly, as children come first.
    chosen = speakers[:: max(1, len(speakers) // LEARNERS)][:LEARNERS]
    learners = [
        Example(corpora.Corpus.LEARNERS, Style.PLAIN, each.speaker, each.fold, each.samples, ())
        for each in readings
        if each.speaker in chosen
    ]
    clips = [
        clip_example(row)
        for rows in corpora.by_speaker(corpora.stuttering_clips(data.folder))
        if len(rows) >= RECORDINGS and rows[0].fold != corpora.ALWAYS_TRAINED
        for row in rows[:RECORDINGS]
    ]
    groups = {"learners": learners, "adults_who_stutter": clips}
    return {name: _referred(_flows(drafter, examples)) for name, examples in groups.items()}


def _flows(drafter: Drafter, examples: list[Example]) -> dict[str, list[SpeechFlow]]:
    drafter.recogniser.prepare(example.samples for example in examples)
    flows = defaultdict(list)
    for example in examples:
        draft = drafter.engine_for(example).draft(example.samples, people=1)
        flows[example.speaker].append(flow_of(draft))
    return flows


def _referred(flows: Mapping[str, list[SpeechFlow]]) -> dict[str, object]:
    return {"speakers": len(flows), "referred": mean(flows, map(is_often_broken, flows.values()))}

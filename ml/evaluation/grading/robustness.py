"""What must not move a score: the channel, a stutter, and the length of the answer."""

from collections.abc import Callable, Mapping

import numpy as np
from tqdm import tqdm

from ml.acoustic.head import load_heads
from ml.engine import Engine
from ml.evaluation.grading.figures import correlation, mean
from ml.evaluation.grading.folds import Folds
from ml.fusion.weighing import load_fusion
from ml.grading.evidence import Evidence
from ml.grading.spoken import SpeechMarker
from ml.grading.stutter_removal import remove_stutters
from ml.grading.types import Part
from ml.tagging import load_tagger
from ml.training.conditions import SCORED_CONDITIONS
from ml.training.forced_alignment import align
from ml.training.grading.channels import as_graded, microphone
from ml.training.grading.material import Material
from ml.training.grading.readings import Reading
from ml.training.synthesiser import choose_stutters, plant

CHANNELS = {
    "coded_twice": lambda samples, rng: samples,
    "another_microphone": microphone,
    **SCORED_CONDITIONS,
}
# Each costs several passes of the speech models, so these are measured on a part of the corpus.
CHANNEL_SPEAKERS, STUTTERING_SPEAKERS, LONG_SPEAKERS, SENTENCES_JOINED = 40, 40, 6, 6
# Which of each speaker's sentences is taken.
SENTENCE = 9
# Severe stuttering.
STUTTERS_A_SYLLABLE = 0.2


def channels(folds: Folds) -> dict[str, object]:
    material = folds.material
    readings = _one_each(material, CHANNEL_SPEAKERS)
    results: dict[str, object] = {}
    for name, channel in CHANNELS.items():
        sounds = {each: channel(each.samples, material.rng(name, each)) for each in readings}
        results[name] = _change(folds, material.read, _evidence(material, sounds))
    return results


def stuttering(folds: Folds) -> dict[str, object]:
    material = folds.material
    fluent = {each: each.samples for each in _one_each(material, STUTTERING_SPEAKERS)}
    stuttered = {each: with_stutters(material, each) for each in tqdm(fluent, "planting")}
    engines = {fold: _engine(material, fold) for fold in folds.names}

    def fluent_audio(sounds: Mapping[Reading, np.ndarray]) -> dict[Reading, np.ndarray]:
        return {
            each: remove_stutters(
                s, engines[each.fold].draft(s, " ".join(each.words), people=1), each.words
            ).samples
            for each, s in tqdm(sounds.items(), "removing stutters", mininterval=30)
        }

    before = _evidence(material, fluent)
    ways: dict[str, Callable[[], Mapping[Reading, np.ndarray]]] = {
        "stuttered_and_not_marked": lambda: stuttered,
        "stuttered_and_marked": lambda: fluent_audio(stuttered),
        "fluent_and_marked": lambda: fluent_audio(fluent),
    }
    return {name: _change(folds, before, _evidence(material, way())) for name, way in ways.items()}


def long_answers(folds: Folds) -> dict[str, object]:
    """Several of a speaker's sentences as one answer, against the mean of their own totals."""
    material = folds.material
    changes: dict[str, dict[str, float]] = {"read_aloud": {}, "with_no_text": {}}
    for first in tqdm(_one_each(material, LONG_SPEAKERS), "long answers"):
        own = [each for each in material.read if each.speaker == first.speaker][:SENTENCES_JOINED]
        samples = np.concatenate([each.samples for each in own])
        text = [word for each in own for word in each.words]
        marker = SpeechMarker(_engine(material, first.fold), folds.scorer(first.fold))
        for way, words in zip(changes, (text, []), strict=True):
            apart, _ = folds.predict({each: material.read[each] for each in own}, bool(words))
            if scores := marker.mark(samples, words).scores:
                usual = np.average(apart[:, 0], weights=[len(each.words) for each in own])
                changes[way][first.speaker] = scores[Part.TOTAL].value - usual
    return {
        way: {
            "answers": len(found),
            "change": mean(found, found.values()),
            "size_of_change": mean(found, map(abs, found.values())),
        }
        for way, found in changes.items()
    }


def with_stutters(material: Material, reading: Reading) -> np.ndarray:
    samples, rng = reading.samples, material.rng("stutters", reading)
    words = align(samples, reading.words, material.listener.cache)
    return plant(samples, words, choose_stutters(words, STUTTERS_A_SYLLABLE, rng), rng).samples


def _one_each(material: Material, speakers: int) -> list[Reading]:
    """A sentence each from speakers new to the recogniser, taken evenly, as children come first."""
    latest = {each.speaker: each for each in material.first(SENTENCE, only_new=True)}
    usable = [each for each in latest.values() if each in material.read]
    return usable[:: max(1, len(usable) // speakers)][:speakers]


def _engine(material: Material, fold: str) -> Engine:
    """With the head and the fusion that never met this fold's speakers."""
    listener = material.listener
    models = listener.models
    heads, fusion = load_heads(models, [fold]), load_fusion(models.fusion(fold))
    return Engine(listener.recogniser, heads, load_tagger(models.path), fusion)


def _evidence(material: Material, sounds: Mapping[Reading, np.ndarray]) -> dict[Reading, Evidence]:
    found = {
        reading: material.listener.evidence(as_graded(samples), reading.words)
        for reading, samples in tqdm(sounds.items(), "listening", mininterval=30)
    }
    return {reading: evidence for reading, evidence in found.items() if evidence}


def _change(
    folds: Folds, before: Mapping[Reading, Evidence], after: Mapping[Reading, Evidence]
) -> dict[str, object]:
    readings = [each for each in after if each in before]
    old, new = (folds.predict({r: found[r] for r in readings})[0] for found in (before, after))
    speakers = [reading.speaker for reading in readings]
    true = np.array([reading.marks[0] for reading in readings])
    return {
        "sentences": len(readings),
        **{f"{part}_change": mean(speakers, (new - old)[:, n]) for n, part in enumerate(Part)},
        "size_of_total_change": mean(speakers, abs(new - old)[:, 0]),
        "correlation_before": correlation(speakers, old[:, 0], true)["value"],
        "correlation_after": correlation(speakers, new[:, 0], true)["value"],
    }

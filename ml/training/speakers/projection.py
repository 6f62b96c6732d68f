"""Learns the projection from states to voiceprints.

python -m ml.training.speakers.projection DATA CACHE
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from scipy import fft, linalg, signal
from torch import nn

from ml.models.layers import save_network
from ml.speakers import encoder
from ml.speakers.separation import LONGEST_WORD_MS
from ml.training import conditions
from ml.training.cache import Cache
from ml.training.examples import seeded
from ml.training.sound_edits import sped_up
from ml.training.speakers.speech import Group, Person, Speech, learners, readers
from ml.types import Span

# A speaker played faster or slower counts as another, which trebles the voices.
SPEEDS = (1, 0.88, 1.14)
SENTENCES_PER_LEARNER = 12
# Added to the diagonal of the spread within a voice, as a multiple of it: the voices are few.
SHRINKAGE = 1.0


def train_projection(data: Path, cache: Cache, seed: int) -> nn.Linear:
    people = [each for each in readers(data, cache) + learners(data, cache) if not each.is_scored]
    voices = [voice for each in people for voice in _voices(each, seeded(seed, each.name))]
    return fit_projection(voices)


def fit_projection(voices: list[tuple[np.ndarray, np.ndarray]]) -> nn.Linear:
    """Linear discriminant analysis, of each voice's word states and their weights."""
    means = np.array([np.average(states, 0, weights) for states, weights in voices])
    deviations = np.concatenate([each[0] - mean for each, mean in zip(voices, means, strict=True)])
    within = np.cov(deviations.T, aweights=np.concatenate([weights for _, weights in voices]))
    by_layer = np.diag(within).reshape(encoder.LAYERS, -1)
    within += SHRINKAGE * np.diag((by_layer + by_layer.mean(1, keepdims=True)).ravel() / 2)
    best = [len(within) - encoder.VOICEPRINT_SIZE, len(within) - 1]
    ratios, directions = linalg.eigh(np.cov(means.T), within, subset_by_index=best)
    # Evened out, or the first direction alone would make all women, or all children, one voice.
    directions /= np.sqrt(1 + ratios)
    projection = encoder.new_projection()
    weights = {"weight": directions.T, "bias": -means.mean(0) @ directions}
    projection.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return projection


def _voices(person: Person, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for speed in SPEEDS:
        order = rng.permutation(len(person.utterances))[:SENTENCES_PER_LEARNER]
        plain = [person.utterances[index] for index in order]
        stuttered = person.stuttered(rng) if person.group is Group.READER else []
        varied = [_varied(speech, speed, rng) for speech in plain + stuttered]
        states = np.concatenate([encoder.word_states(each.samples, each.spans) for each in varied])
        lengths = [span.duration_ms for each in varied for span in each.spans]
        yield states, np.minimum(lengths, LONGEST_WORD_MS)


def _varied(speech: Speech, speed: float, rng: np.random.Generator) -> Speech:
    """Each sentence has its own tone, echo and noise, so that none is taken for the voice."""
    samples = sped_up(speech.samples, speed)
    samples = np.pad(samples, (0, fft.next_fast_len(len(samples), real=True) - len(samples)))
    samples = signal.lfilter([1, rng.uniform(-0.4, 0.4)], [1], samples)
    if rng.random() < 0.6:
        samples = conditions.echo(samples, rng, rng.uniform(0.15, 0.6))
    if rng.random() < 0.8:
        samples = conditions.noise(samples, rng, rng.uniform(10, 30))
    spans = (Span(int(each.start_ms / speed), int(each.end_ms / speed)) for each in speech.spans)
    return Speech(samples.astype(np.float32), tuple(spans))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("cache", type=Path, help="a folder for word times")
    args = parser.parse_args()
    trained = train_projection(args.data, Cache(args.cache), seed=0)
    save_network(trained, encoder.FOLDER / encoder.PROJECTION_FILE)

import numpy as np
import pytest

from ml.acoustic.tracks import Track
from ml.training.corpora import Corpus
from ml.training.example import Bag, Example, Style
from ml.training.examples import Source
from ml.training.takes import make_take
from ml.types import Span

NOISE = 0.1 * np.random.default_rng(0).standard_normal(48_000).astype(np.float32)


def clips_of(speaker, fold, track):
    bag = Bag(Span(0, 3000), frozenset({track}))
    clip = Example(Corpus.STUTTERING, Style.PLAIN, speaker, fold, NOISE, (), (bag,))
    return [Source(clip) for _ in range(6)]


@pytest.mark.parametrize("seed", range(3))
def test_a_take_keeps_each_speakers_fold_and_labels_and_its_bags_fill_the_sound(seed):
    sources = clips_of("a", "1", Track.BLOCK) + clips_of("b", "2", Track.PROLONGATION)

    take = list(make_take(sources, np.random.default_rng(seed)))

    assert sum(len(example.bags) for example in take) == 12
    assert {(e.speaker, e.fold, *bag.tracks) for e in take for bag in e.bags} == {
        ("a", "1", Track.BLOCK),
        ("b", "2", Track.PROLONGATION),
    }
    for example in take:
        starts, ends = zip(*((b.span.start_ms, b.span.end_ms) for b in example.bags), strict=True)
        assert (*starts, example.duration_ms) == (0, *ends)
        assert np.isfinite(example.samples).all()

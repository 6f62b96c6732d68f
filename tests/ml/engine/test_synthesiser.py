from itertools import pairwise

import numpy as np
import pytest

from ml.audio.windows import cut
from ml.counting.message import intended_words
from ml.fusion.candidate import TRACK_OF_KIND
from ml.training.forced_alignment import AlignedWord
from ml.training.lifelike import plant_lifelike
from ml.training.sound_edits import stretched
from ml.training.synthesiser import choose_stutters, plant
from ml.types import Analysis, Kind, Span
from tests.media import silence, tone

TEXT = ["seven", "little", "rabbits", "ran", "into", "my", "garden", "yesterday", "morning"]
WORDS = [
    AlignedWord(
        text,
        Span(200 + 400 * n, 600 + 400 * n),
        tuple(220 + 400 * n + 40 * k for k in range(len(text))),
    )
    for n, text in enumerate(TEXT)
]
SAMPLES = np.concatenate([silence(0.2), tone(0.4 * len(TEXT)), silence(0.2)]).astype(np.float32)


@pytest.mark.parametrize("seed", range(25))
def test_planting_keeps_the_message_and_times_every_token(seed):
    rng = np.random.default_rng(seed)
    plan = choose_stutters(WORDS, 0.2, rng)

    made = plant(SAMPLES, WORDS, plan, rng)

    message = intended_words(Analysis(made.words, made.events))
    assert [made.words[index].text for index in message] == TEXT
    assert {message.index(event.word): event.kind for event in made.events} == plan
    assert all(a.span.end_ms <= b.span.start_ms for a, b in pairwise(made.words))
    assert all(cut(made.samples, word.span).std() > 0.05 for word in made.words)
    for event in made.events:
        copied = {Kind.PHRASE_REPETITION: 2, Kind.BLOCK: 0, Kind.PROLONGATION: 0}.get(event.kind, 1)
        assert len(event.extra) == copied * event.units


def test_a_planted_block_is_silent():
    made = plant(SAMPLES, WORDS, {3: Kind.BLOCK}, np.random.default_rng(1))

    gap = Span(made.words[2].span.end_ms + 40, made.words[3].span.start_ms)
    assert gap.duration_ms >= 400
    assert np.abs(cut(made.samples, gap)).max() < 1e-3


def test_stretching_keeps_the_pitch():
    held = stretched(tone(0.1, hertz=200), 16_000)

    assert abs(np.abs(np.fft.rfft(held)).argmax() - 200) <= 2


@pytest.mark.parametrize("seed", range(25))
def test_lifelike_planting_keeps_the_message_and_marks_every_stutter(seed):
    made = plant_lifelike(SAMPLES, WORDS, np.random.default_rng(seed))

    intended = intended_words(Analysis(made.words, made.events))
    assert [made.words[index].text for index in intended] == TEXT
    assert all(a.span.end_ms <= b.span.start_ms for a, b in pairwise(made.words))
    assert np.isfinite(made.samples).all()
    for event in made.events:
        marks = (mark for mark in made.marks if mark.track is TRACK_OF_KIND[event.kind])
        assert any(mark.span.overlap_ms(event.span) for mark in marks)

"""From words and made-up head scores to events."""

from itertools import pairwise

import numpy as np
import pytest

from ml.acoustic.tracks import LABELLED_TRACKS, Track
from ml.asr.recogniser import HeardWord
from ml.fusion.assembly import assemble
from ml.fusion.proposals import plain_words, propose
from ml.hearing import Hearing
from ml.measures import measure
from ml.options import ModelSet
from ml.tagging import load_tagger
from ml.training.fusion import UNTRAINED
from ml.types import Kind, Span

FUSION = dict.fromkeys(LABELLED_TRACKS, UNTRAINED)


def draft(words, *rises):
    tracks = np.full((400, len(Track)), -6, np.float32)
    for track, start_ms, end_ms, score in rises:
        tracks[start_ms // 40 : end_ms // 40, track] = score
    heard = tuple(HeardWord(text, Span(start, end), 0.9, 0.9) for text, start, end in words)
    hearing = Hearing(heard, tracks, np.zeros((800, 1)), (Span(0, 16_000),), 1.0)
    return assemble(plain_words(heard), propose(hearing, load_tagger(ModelSet.FULL.folder)), FUSION)


THE_BALL = [("the", 0, 200), ("ball", 1000, 1400), ("fell", 1400, 1800)]


def test_attempts_become_fragments_before_their_word():
    attempts = [(Track.ATTEMPT, start, start + 80, 3) for start in (400, 720)]

    analysis = draft(THE_BALL, (Track.SOUND_REPETITION, 400, 1080, 3), *attempts)

    assert [word.text for word in analysis.words] == ["the", "b-", "b-", "ball", "fell"]
    assert [word.label for word in analysis.words] == ["NS", "S", "S", "NS", "NS"]
    assert all(a.span.end_ms <= b.span.start_ms for a, b in pairwise(analysis.words))
    (event,) = analysis.events
    assert (event.kind, event.word, event.units, event.extra) == (
        Kind.SOUND_REPETITION,
        3,
        2,
        (1, 2),
    )
    assert measure(analysis).words == 3


def test_a_block_falls_on_the_word_after_it_and_does_not_break_the_line():
    analysis = draft(THE_BALL, (Track.BLOCK, 200, 1040, 3))

    assert [(event.kind, event.word) for event in analysis.events] == [(Kind.BLOCK, 1)]
    assert {word.utterance for word in analysis.words} == {0}


def test_a_stutter_after_which_speech_breaks_off_is_shown_but_not_counted():
    analysis = draft(THE_BALL, (Track.SOUND_REPETITION, 2000, 2800, 3))

    assert [event.word for event in analysis.events] == [None]
    assert measure(analysis).stutter_like == 0


def test_a_near_miss_is_a_suggestion_and_changes_no_word():
    analysis = draft(THE_BALL, (Track.SOUND_REPETITION, 400, 1080, -1))

    assert [word.text for word in analysis.words] == ["the", "ball", "fell"]
    assert not analysis.events
    assert [event.word for event in analysis.suggestions] == [1]


@pytest.mark.parametrize(("score", "repetitions"), [(-6, 0), (4, 1)])
def test_a_word_that_english_doubles_is_a_repetition_only_if_it_sounds_like_one(score, repetitions):
    words = [("it's", 0, 300), ("very", 300, 700), ("very", 800, 1200), ("big", 1200, 1600)]

    analysis = draft(words, (Track.WORD_REPETITION, 320, 1200, score))

    assert measure(analysis).counts[Kind.WORD_REPETITION] == repetitions
    assert len(analysis.words) == 4


def test_kinds_that_nothing_looks_for_are_not_measured():
    counts = measure(draft(THE_BALL)).counts

    assert (counts[Kind.REVISION], counts[Kind.BROKEN_WORD], counts[Kind.BLOCK]) == (None, None, 0)

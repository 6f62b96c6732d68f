import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.audio.decode import SAMPLE_RATE, decode
from ml.demo import DEMO_RECORDING
from ml.evaluation.speakers import Outcome
from ml.speakers.encoder import VOICEPRINT_SIZE, word_states
from ml.speakers.separation import MOST_VOICES, find_voices, separate
from ml.speakers.turns import best_voices
from ml.training.speakers.speech import word_like_times
from ml.types import Span
from tests.media import babble


def evenly_timed(count):
    return [Span(400 * index, 400 * index + 330) for index in range(count)]


def prints_of(voices, seed=0):
    """Made-up voiceprints, about as scattered as real ones."""
    rng = np.random.default_rng(seed)
    centres = rng.standard_normal((max(voices) + 1, VOICEPRINT_SIZE))
    prints = centres[voices] + 1.5 * rng.standard_normal((len(voices), VOICEPRINT_SIZE))
    return prints / np.linalg.norm(prints, axis=1, keepdims=True)


@pytest.mark.parametrize("people", [1, 2])
def test_no_more_voices_are_found_than_people_are_known_to_speak(people):
    voices = ([0] * 20 + [1] * 20 + [2] * 20) * 4
    found = separate(prints_of(voices), evenly_timed(len(voices)), people=people)
    assert len(set(found)) == people


def test_two_voices_that_both_stutter_are_joined_sooner_than_others():
    voices = ([0] * 20 + [1] * 20) * 4
    spans, stuttered = evenly_timed(len(voices)), range(0, len(voices), 10)
    first, second = prints_of(voices), prints_of([0] * len(voices))
    joined_only_if_both_stutter = False
    for share in np.linspace(0.3, 1, 8):
        prints = share * first + (1 - share) * second
        prints /= np.linalg.norm(prints, axis=1, keepdims=True)
        one, both = ([n for n in stuttered if voices[n] <= most] for most in (0, 1))
        found = [max(separate(prints, spans, stuttered=each)) for each in (one, both)]
        joined_only_if_both_stutter |= found == [1, 0]
    assert joined_only_if_both_stutter


@pytest.mark.parametrize(("turns", "people"), [(1, 1), (8, 2)], ids=["moved", "interviewer"])
def test_a_far_voice_full_of_stutters_is_the_patient_only_if_it_takes_no_turns(turns, people):
    voices = ([0] * (160 // turns) + [1] * (120 // turns)) * turns
    prints = 0.65 * prints_of(voices) + 0.35 * prints_of([0] * len(voices))
    prints /= np.linalg.norm(prints, axis=1, keepdims=True)
    spans, levels_db = evenly_timed(len(voices)), -15.0 * np.array(voices)
    assert max(separate(prints, spans, levels_db=levels_db)) == 1
    found = separate(prints, spans, stuttered=range(0, len(voices), 5), levels_db=levels_db)
    assert len(set(found)) == people


def test_a_recording_with_no_words_has_no_voices():
    assert find_voices(np.zeros(SAMPLE_RATE, np.float32), []) == []


@pytest.mark.models
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("samples", [np.zeros(2 * SAMPLE_RATE, np.float32), babble(2)])
@pytest.mark.parametrize(
    "spans",
    [
        [Span(100, 400)],
        [Span(500, 500), Span(900, 900)],
        [Span(0, 900), Span(300, 600), Span(1900, 2600), Span(5000, 5300)],
    ],
    ids=["one word", "no length", "overlapping and past the end"],
)
def test_odd_word_times_give_one_voice(samples, spans):
    assert find_voices(samples, spans) == [0] * len(spans)


@pytest.mark.models
def test_the_demo_is_one_voice():
    samples = decode(DEMO_RECORDING).samples
    spans = [Span(int(start), int(end)) for start, end in word_like_times(samples)]
    assert set(find_voices(samples, spans)) == {0}


def test_a_word_is_described_the_same_whatever_the_gain_and_the_other_words():
    samples, word = babble(3), Span(200, 500)
    among_others = word_states(samples, [Span(600, 2000), word])[1]
    np.testing.assert_allclose(word_states(samples / 50, [word])[0], among_others, atol=2e-3)


def test_voices_are_numbered_by_how_much_they_say():
    voices = ([2] * 6 + [0] * 14 + [1] * 9) * 8
    assert separate(prints_of(voices), evenly_timed(len(voices))) == voices


def test_one_who_says_very_little_is_found_if_known_to_be_there():
    voices = [0] * 40 + [1] * 2 + [0] * 40 + [1] * 2 + [0] * 40 + [1] * 2
    prints, spans = prints_of(voices), evenly_timed(len(voices))
    assert set(separate(prints, spans)) == {0}
    assert separate(prints, spans, people=2) == voices


def test_a_crowd_is_given_no_more_than_the_most_voices():
    voices = np.repeat(np.tile(range(7), 6), 10).tolist()
    assert set(separate(prints_of(voices), evenly_timed(len(voices)))) == set(range(MOST_VOICES))


def test_a_stutter_is_never_shared_between_voices():
    voices = ([0] * 12 + [1] * 8) * 6
    prints, spans = prints_of(voices), evenly_timed(len(voices))
    assert separate(prints, spans)[9:14] == [0, 0, 0, 1, 1]
    assert separate(prints, spans, [(9, 11), (11, 12)])[9:14] == [0, 0, 0, 0, 1]


def test_stutters_that_all_sound_unlike_their_speaker_make_no_second_voice():
    sounds = ([0] * 37 + [1] * 3) * 8
    prints, spans = prints_of(sounds), evenly_timed(len(sounds))
    stutters = [(first, first + 2) for first in range(37, len(sounds), 40)]
    assert set(separate(prints, spans)) == {0, 1}
    assert set(separate(prints, spans, stutters)) == {0}


def test_three_hours_of_words_are_separated_in_little_memory():
    voices = ([0] * 18 + [1] * 7) * 1200
    prints, spans = prints_of(voices), evenly_timed(len(voices))
    tracemalloc.start()
    found = separate(prints, spans)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.mean(np.equal(found, voices)) > 0.999
    assert peak < 250e6


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 5), st.integers(1, 3), st.integers(0, 1000))
def test_no_other_sharing_of_the_words_scores_higher(words, voices, seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.random((words, voices)), rng.choice([0, 0.2, 0.6, np.inf], words - 1)

    def total(path):
        return scores[range(words), path].sum() - costs[np.diff(path) != 0].sum()

    best = max(total(path) for path in itertools.product(range(voices), repeat=words))
    assert total(best_voices(scores, costs)) == pytest.approx(best)


def test_the_score_forgives_swapped_numbers_but_not_an_extra_voice():
    found = np.array([1, 1, 2, 0, 0])
    outcome = Outcome("test", np.array([0, 0, 0, 1, 1]), found, found, [])
    assert outcome.right.tolist() == [True, True, False, True, True]

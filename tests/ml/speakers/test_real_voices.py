from dataclasses import replace

import numpy as np
import pytest

from ml.audio.decode import decode
from ml.audio.windows import cut, levelled
from ml.evaluation.whole_recordings import labelled_recordings
from ml.speakers.separation import find_voices
from ml.training.cache import Cache
from ml.training.speakers.conversations import conversation, in_a_room, monologue
from ml.training.speakers.speech import Group, learners, podcast_speakers, word_like_times
from ml.types import Span
from tests.shared import DATA, needs_shared

pytestmark = [needs_shared, pytest.mark.models]


def word_like(samples):
    return [Span(int(start), int(end)) for start, end in word_like_times(levelled(samples))]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def child_and_adult(cache):
    scored = [person for person in learners(DATA, cache) if person.is_scored]
    groups = (Group.CHILD, Group.ADULT)
    people = [next(each for each in scored if each.group is group) for group in groups]
    rng = np.random.default_rng(0)
    return [monologue(replace(each, rows=each.rows[:12]).utterances, rng) for each in people]


@pytest.mark.parametrize("child_share", [0.75, 0.3])
def test_a_child_is_told_from_an_adult_in_the_same_room(child_and_adult, child_share):
    rng = np.random.default_rng(0)
    talk = in_a_room(conversation(child_and_adult, [child_share, 1 - child_share], rng), rng)
    child = 0 if child_share > 0.5 else 1
    found = np.array(find_voices(talk.samples, talk.spans))
    assert set(found) == {0, 1}
    assert np.mean((found == child) == np.equal(talk.voices, 0)) >= 0.9


def test_a_child_alone_is_one_voice(child_and_adult):
    child = child_and_adult[0]
    assert set(find_voices(child.samples, child.spans)) == {0}


def test_a_child_alone_is_not_cut_in_two_where_two_were_expected():
    samples = decode(DATA / "whole-recordings/audio/F_0558_09y3m_1.mp3").samples
    assert set(find_voices(samples, word_like(samples), people=2)) == {0}


def test_a_far_interviewer_whose_speech_is_garbled_into_stutters_is_found():
    (recording,) = (each for each in labelled_recordings(DATA) if each.speaker == "1106")
    samples = decode(recording.path).samples
    spans = word_like(samples)
    voices = np.array(find_voices(samples, spans, stuttered=range(0, len(spans), 12)))
    patients = [any(span.overlap_ms(word.span) for word in recording.words) for span in spans]
    assert np.mean((voices == 0) == patients) > 0.85


def test_a_person_who_stutters_is_one_voice(cache):
    people = [each for each in podcast_speakers(DATA, cache) if each.is_scored]
    person = max(people, key=lambda each: len(each.rows))
    alone = monologue(person.utterances, np.random.default_rng(0))
    assert set(find_voices(alone.samples, alone.spans)) == {0}
    for clip in person.utterances[:10]:
        assert set(find_voices(clip.samples, clip.spans)) == {0}


def test_an_artificial_conversation_keeps_each_word_at_its_time(child_and_adult):
    rng = np.random.default_rng(1)
    talk = conversation(child_and_adult, [0.5, 0.5], rng)
    for voice, source in enumerate(child_and_adult):
        spans = [span for span, said in zip(talk.spans, talk.voices, strict=True) if said == voice]
        for placed, original in zip(spans, source.spans, strict=False):
            sounds = cut(talk.samples, placed), cut(source.samples, original)
            assert np.corrcoef(sounds)[0, 1] > 0.95
    heard = in_a_room(talk, rng).samples[: len(talk.samples)]
    assert np.corrcoef(heard, talk.samples)[0, 1] > 0.4

from dataclasses import replace

import numpy as np
import pytest

from ml.alignment.anchors import Stretch, bullets_agree, find_anchors, stretches
from ml.alignment.events import with_timed_events
from ml.alignment.forcing import force
from ml.asr.encoder import FRAME_MS, FRAME_SAMPLES
from ml.asr.phones import SYMBOLS, verbatim_symbols
from ml.asr.recogniser import HeardWord
from ml.formats.chat import read_chat
from ml.types import Analysis, Span, Word

STORY = "the old dog ran down to the river and swam across it"
OTHER_TALK = "so tell me what the dog did next and then we can go to the shop"


def heard(text):
    """A word every second."""
    return [
        HeardWord(word, Span(1000 * at, 1000 * at + 800), 0.9, 0.9)
        for at, word in enumerate(text.split())
    ]


def written(text):
    return tuple(map(Word, text.split()))


def phones_of(text):
    """A sure phone model's scores for a word every second."""
    scores = np.full((50 * len(text.split()), len(SYMBOLS)), -10.0, np.float32)
    scores[:, 0] = 0
    for at, word in enumerate(text.split()):
        for step, symbol in enumerate(verbatim_symbols([word])):
            scores[50 * at + 4 * step, [0, symbol]] = -10, 0
    return scores


def seconds_placed(words, said):
    phones = phones_of(said)
    stretch = Stretch(range(len(words)), Span(0, len(phones) * FRAME_MS))
    placed = force(words, stretch, phones, np.zeros(len(phones) * FRAME_SAMPLES, np.float32))
    return [placing.span.start_ms // 1000 for placing in placed.values()]


def test_anchors_stay_together_across_talk_that_nobody_wrote_down():
    anchors = find_anchors(written(STORY), heard(f"{OTHER_TALK} {STORY} {OTHER_TALK}"))
    assert [anchor.heard.span.start_ms // 1000 for anchor in anchors.values()] == [*range(16, 28)]


def test_a_passage_read_several_times_is_matched_reading_by_reading():
    readings = [STORY.replace("down", "town"), STORY.replace("swam", "slam"), STORY]
    anchors = find_anchors(written(" ".join([STORY] * 3)), heard(" ".join(readings)))
    assert len(anchors) > 30
    assert all(anchor.heard.span.start_ms == 1000 * at for at, anchor in anchors.items())


def test_a_chance_phrase_is_no_anchor():
    assert not find_anchors(written(STORY), heard(f"{OTHER_TALK} down to the {OTHER_TALK}"))


def test_only_the_words_between_firm_anchors_are_searched_for():
    words = written(STORY.replace("the river", "the r- river"))
    anchors = find_anchors(words, heard(STORY))
    assert list(stretches(Analysis(words, duration_ms=12_000), anchors)) == [
        Stretch(range(1), Span(0, 1000)),
        Stretch(range(6, 9), Span(5800, 8000)),
        Stretch(range(12, 13), Span(10_800, 12_000)),
    ]


@pytest.mark.parametrize(("bullet", "agrees"), [("0_12000", True), ("20000_32000", False)])
def test_bullets_from_before_a_recording_was_trimmed_are_noticed(bullet, agrees):
    chat = replace(read_chat(f"*CHI:\t{STORY} . \x15{bullet}\x15"), duration_ms=40_000)
    assert bullets_agree(chat, find_anchors(chat.words, heard(STORY))) is agrees


def test_an_utterance_is_searched_for_only_within_its_bullet():
    chat = read_chat("*CHI:\tyes . \x155000_6000\x15\n*MOT:\tgood .\n*CHI:\tno . \x159000_9500\x15")
    spans = [stretch.span for stretch in stretches(replace(chat, duration_ms=9600), {})]
    assert spans == [Span(4700, 6300), Span(5700, 9300), Span(8700, 9600)]


def test_forced_words_pass_over_other_talk_and_keep_their_fragments():
    said = "what did the dog do the b- b- ball went far well the end"
    assert seconds_placed(written("the b- b- ball xxx far"), said) == [5, 6, 7, 8, 9, 10]


def test_words_that_cannot_fit_get_no_times():
    assert seconds_placed(written(f"{STORY} {STORY}"), "yes") == []


def test_an_event_is_timed_from_its_first_attempt_and_a_block_from_its_silence():
    chat = read_chat("*CHI:\t<it is> [/] it is a ≠ball .")
    spans = (word.span for word in heard("it is it is a ball"))
    words = tuple(replace(word, span=span) for word, span in zip(chat.words, spans, strict=True))
    events = with_timed_events(replace(chat, words=words)).events
    assert [event.span for event in events] == [Span(0, 3800), Span(4800, 5800)]

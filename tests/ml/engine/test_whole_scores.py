"""Scoring a draft of a whole recording against its labels."""

from dataclasses import replace
from pathlib import Path

import pytest

from ml.evaluation.draft_intervals import draft_interval_scores
from ml.evaluation.whole_recordings import LabelledWord, WholeRecording, labelled_recordings
from ml.evaluation.whole_scores import pair, score_whole
from ml.types import Analysis, Event, Kind, Span, Speaker, Word
from tests.shared import DATA, needs_shared

# A fluent word, a long stutter, a doubtful word and a short stutter.
SPANS = Span(0, 400), Span(1000, 6000), Span(7000, 7400), Span(8000, 8400)
RECORDING = WholeRecording(
    Path("a.mp3"),
    "a",
    11,
    tuple(
        LabelledWord(span, "word", 1, stuttered)
        for span, stuttered in zip(SPANS, (False, True, None, True), strict=True)
    ),
)
WORDS = tuple(Word("go", span=span) for span in SPANS)


def block(word, span=None):
    return Event(Kind.BLOCK, word, span=span or SPANS[word])


def test_stutters_are_paired_once_each_by_largest_overlap_or_a_small_gap():
    drafted = [Span(0, 300), Span(200, 1000), Span(2150, 2300), Span(4151, 4300)]

    assert pair(drafted, [Span(100, 900), Span(1500, 2000), Span(3500, 4000)]) == {0: 1, 1: 2}


def test_a_stutter_on_a_doubtful_word_is_neither_right_nor_false():
    score = score_whole(RECORDING, Analysis(WORDS, (block(0), block(1), block(2))))

    assert score.outcomes == (1, 1, 1)
    assert (RECORDING.percent_ss, score.percent_ss, score.percent_ss_error) == ((50, 75), 75, 0)


def test_a_suggestion_counts_once_for_a_word_that_has_no_drafted_stutter():
    score = score_whole(RECORDING, Analysis(WORDS, (block(1),), suggestions=(block(1), block(3))))

    assert (score.found_with_suggestions, score.suggestions_per_stutter) == ((2, 2), (1, 1))


@pytest.mark.parametrize(("start_ms", "timed"), [(2600, 0), (2400, 1), (0, 1), (-600, 0)])
def test_a_long_stutter_is_timed_by_all_its_events_together(start_ms, timed):
    events = block(1, Span(start_ms, 3000)), block(1, Span(5500, 6000))

    assert score_whole(RECORDING, Analysis(WORDS, events)).long_stutters_timed == (timed, 1)


def test_only_words_far_from_every_label_are_the_interviewers():
    near, far = Word("so", span=Span(8800, 9000)), Word("why", span=Span(9200, 9400))
    given_away = replace(WORDS[0], speaker=Speaker.OTHER)

    score = score_whole(RECORDING, Analysis((given_away, *WORDS[1:], near, far)))

    assert (score.interviewer_counted, score.patient_given_away) == ((1, 1), (1, 4))
    assert score.syllable_error == 0.25


@needs_shared
def test_the_labelled_recordings_are_read_whole():
    recordings = labelled_recordings(DATA)

    assert (len(recordings), sum(each.is_child for each in recordings)) == (8, 4)
    assert sum(word.span.duration_ms >= 4000 for r in recordings for word in r.stutters) == 24


def test_a_speakers_interval_is_not_widened_by_their_own_error():
    def scored(speaker, drafted):
        words = [LabelledWord(Span(n, n + 1), "word", 1, n < 50) for n in range(1000)]
        recording = WholeRecording(Path("test"), speaker, 10, tuple(words))
        score = score_whole(recording, Analysis())
        return replace(score, percent_ss=drafted, interval=(drafted - 1, drafted + 1))

    found = draft_interval_scores([scored("a", 5), scored("b", 4.5), scored("c", 1)])
    assert found["speaker_left_out"]["held"] == "2 of 3"
    assert found["least_error"] == 3.9

import numpy as np
import pytest
from sklearn.metrics import f1_score

from ml.evaluation.drafts import Draft
from ml.evaluation.scores import planted_scores
from ml.evaluation.statistics import (
    calibration_counts,
    calibration_error,
    f1,
    outcome,
    ratio,
    resampled,
)
from ml.models.folder import ModelFolder, speaker_key
from ml.options import ModelSet
from ml.training import corpora
from ml.training.example import Example, Style
from ml.training.matching import match_events
from ml.types import Event, Kind, Span, Word
from tests.review import heard
from tests.shared import DATA, needs_shared


def test_macro_f1_is_scikit_learns():
    found, true = np.random.default_rng(0).random((2, 200, 5)) < 0.3
    rows = [(str(n % 9), list(map(outcome, found[n], true[n]))) for n in range(200)]

    figure = resampled(rows, f1)

    assert figure["value"] == pytest.approx(f1_score(true, found, average="macro"), abs=1e-3)
    assert figure["interval"][0] < figure["value"] < figure["interval"][1]


def test_a_figure_of_nothing_is_not_measured():
    assert resampled([], ratio)["value"] is None
    assert resampled([("a", (0, 0))], ratio)["value"] is None
    assert planted_scores([])["syllables_per_recording"] is None


def test_a_perfect_draft_of_planted_stutters_scores_one_whatever_fillers_were_said():
    said = heard("um a ball", Event(Kind.INTERJECTION, 0, extra=(0,)), Event(Kind.BLOCK, 2))
    example = Example(
        corpora.Corpus.FLUENT, Style.PLANTED, "a", "1", np.zeros(0), said.words, events=said.events
    )

    scores = planted_scores([Draft(example, said)])

    assert (scores["events"], scores["f1"]["value"]) == (1, 1)


def test_calibration_error_is_the_gap_between_confidence_and_being_right():
    honest = [(0.75, n < 3) for n in range(4)]
    boastful = [(0.95, n < 2) for n in range(4)]

    assert calibration_error(calibration_counts(honest)) == 0
    assert calibration_error(calibration_counts(honest + boastful)) == pytest.approx(0.225)


def test_an_event_is_right_only_once_on_the_right_word_and_of_the_right_kind():
    words = [Word("a", span=Span(0, 200)), Word("dog", span=Span(900, 1300))]
    true = Event(Kind.BLOCK, 1)
    found = [Event(Kind.BLOCK, 0), Event(Kind.PROLONGATION, 1), true, true, Event(Kind.BLOCK, None)]

    assert match_events(words, found, words, [true]) == [None, None, true, None, None]


@needs_shared
def test_the_packaged_sets_know_each_speakers_fold_and_the_open_one_met_no_podcast():
    full, open_set = (ModelFolder(each.folder).manifest()["speakers"] for each in ModelSet)

    for row in corpora.stuttering_clips(DATA):
        assert full[speaker_key(row.speaker)] == row.fold
        assert speaker_key(row.speaker) not in open_set

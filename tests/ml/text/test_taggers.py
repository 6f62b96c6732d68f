import subprocess
import sys

import pytest

from ml.evaluation.taggers import Confusions, carried_over, evaluate_taggers
from ml.formats.chat import read_chat
from ml.tagging import TaggerKind, load_tagger
from ml.tagging.blstm import Blstm
from ml.tagging.events import find_events
from ml.training.text import train, train_tagger
from ml.training.text.augmentation import artificial_examples
from ml.training.text.clips import label_clip
from ml.training.text.examples import Example
from ml.training.text.fit import fit_tagger
from ml.training.text.interviews import read_interview
from ml.types import InputError, Kind, Label, Span, Speaker, Word

HEADER = "file,speaker,fold,sound_repetition,word_repetition,interjection,verbatim,intended\n"


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A tiny data folder, in which a word names the fold of each clip and interview."""
    monkeypatch.setattr(train, "ARTIFICIAL_WORDS", 300)
    (tmp_path / "stuttering").mkdir()
    (tmp_path / "learner-interviews" / "learners").mkdir(parents=True)
    rows = [
        f"{n}.flac,s{n},{n},0,1,1,um we we clip{'x' * n},we clip{'x' * n}\n" for n in range(1, 6)
    ]
    (tmp_path / "stuttering" / "clips.csv").write_text(HEADER + "".join(rows))
    for n in range(5):
        turn = f"<B><F>Er</F> <R>we</R> we <SC>go</SC> talk{'x' * (n + 1)}.</B>"
        (tmp_path / "learner-interviews" / "learners" / f"file0000{n}.txt").write_text(turn)
    return tmp_path


def labelled(example):
    return " ".join(f"{t}/{label}" for t, label in zip(example.tokens, example.labels, strict=True))


def words_of(text):
    return {token for example in text.everything for token in example.tokens}


def test_recognised_words_give_timed_events_for_the_patient_only(tagger):
    said = ["so", "we", "um", "we", "left", "no", "it", "it"]
    words = [
        Word(
            text,
            speaker=Speaker.OTHER if at > 4 else Speaker.PATIENT,
            span=Span(at * 10, at * 10 + 8),
        )
        for at, text in enumerate(said)
    ]
    filler, repetition = find_events(words, tagger)
    assert (filler.kind, filler.word, filler.span) == (Kind.INTERJECTION, 2, Span(20, 28))
    assert (repetition.word, repetition.extra, repetition.span) == (3, (1,), Span(10, 38))
    assert 0.5 < repetition.confidence <= 1


def test_the_shipped_model_itself_knows_each_label(tagger):
    text = "we lllove k k kites um bec because we can we can fly the the kites"
    assert " ".join(tagger.model.tag(text.split())) == "NS P S S NS I PW NS PH PH PH PH NS W W NS"


@pytest.mark.parametrize("kind", TaggerKind)
def test_each_kind_of_tagger_learns_and_is_the_same_when_trained_again(kind, tmp_path):
    examples = artificial_examples([], 2000, seed=1)
    first = fit_tagger(kind, examples, tmp_path / "first", seed=1)
    assert fit_tagger(kind, examples, tmp_path / "again", seed=1).version == first.version
    marginals = load_tagger(tmp_path / "first").marginals(["we", "um", "are"])
    assert [max(row, key=row.get) for row in marginals] == ["NS", "I", "NS"]
    assert sum(marginals[0].values()) == pytest.approx(1, abs=1e-4)


def test_the_blstm_starts_from_a_glove_file(tmp_path):
    glove = tmp_path / "glove.txt"
    glove.write_text("we 0.1 0.2 0.3\nzebra 0.5 -0.25 1\n")
    examples = [Example(("we", "go"), (Label.NONE, Label.NONE))]
    fit_tagger(TaggerKind.BLSTM, examples, tmp_path, 0, glove)
    model = Blstm.load(tmp_path / "tagger.safetensors")
    assert model.words.weight[model.numbers["zebra"]].tolist() == [0.5, -0.25, 1]
    glove.write_text("we 0.1 0.2 0.3\nzebra 0.5\n")
    with pytest.raises(InputError, match="Line 2"):
        fit_tagger(TaggerKind.BLSTM, examples, tmp_path, 0, glove)


def test_a_clinic_can_train_on_its_own_samples_with_no_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(train, "ARTIFICIAL_WORDS", 1000)
    own = [read_chat("*CHI:\tit was &-basically hot .")] * 20
    tagger = train_tagger(tmp_path, tmp_path / "out", non_commercial=False, seed=0, extra=own)
    assert tagger.model.tag(["it", "was", "basically", "hot"])[2] is Label.INTERJECTION


def test_a_held_out_fold_and_non_commercial_text_stay_out_of_training(data):
    words = words_of(train.training_text(data, non_commercial=True, seed=0, held_out_fold="2"))
    assert {"clipx", "talkx"} <= words
    assert not {"clipxx", "talkxx"} & words
    assert "clipx" not in words_of(train.training_text(data, non_commercial=False, seed=0))


def test_interview_marks_become_labels():
    (example,) = read_interview(
        "<A>Go on.</A><B><F>Eeto</F> <R>we can</R> <.></.> we can <R>sw</R> swim <R>at</R> "
        "<F>er</F> at <SC>the</SC> <nvs>cough</nvs> home.</B>"
    )
    assert labelled(example) == (
        "uh/I we/PH can/PH we/PH can/PH sw/S swim/NS at/W er/I at/W the/NS home/NS"
    )
    assert example.abandoned == {10}


def test_a_double_in_a_clip_is_a_repetition_only_if_a_person_said_so():
    row = {"verbatim": "yes yes um", "intended": "yes yes", "interjection": "1"}
    row["sound_repetition"] = "0"
    assert labelled(label_clip(row | {"word_repetition": "0"})) == "yes/NS yes/NS um/I"
    assert labelled(label_clip(row | {"word_repetition": "1"})) == "yes/W yes/W um/I"


def test_a_recognisers_dropped_and_added_words_count_against_the_tagger():
    truth = Example(("um", "we", "go", "out"), tuple(map(Label, ["I", "NS", "NS", "NS"])))
    labels = list(map(Label, ["NS", "NS", "W", "W"]))
    tally = Confusions()
    tally.pairs.update(carried_over(truth, ["we", "go", "out", "out"], labels))
    scores = tally.scores()["labels"]
    assert (scores["I"]["recall"], scores["W"]["predicted"], scores["W"]["precision"]) == (0, 2, 0)


def test_every_tagger_is_scored_on_every_text(data, monkeypatch):
    monkeypatch.setattr("ml.evaluation.taggers.RULE_MADE_TEST_WORDS", 50)
    monkeypatch.setattr("ml.training.text.fit_blstm.EPOCHS", 1)
    report = evaluate_taggers(data, {"1.flac": ["we", "we", "clip"]}, seed=0)
    assert set(report["systems"]) == {*TaggerKind, "full, as shipped", "open, as shipped"}
    scores = report["systems"]["full, as shipped"]["clips+interviews+rule-made"]
    assert scores["clips"]["labels"]["I"]["recall"] == 1
    assert scores["recognised clips"]["labels"]["I"]["recall"] == 0
    assert report["revisions"]["true"] == 1


def test_a_folder_with_no_tagger_is_named(tmp_path):
    with pytest.raises(InputError, match="no usable tagger"):
        load_tagger(tmp_path)


def test_a_transcript_is_analysed_without_loading_torch():
    script = (
        "import sys; from ml.options import Options; from ml.tagging import load_tagger;"
        "from ml.tagging.transcripts import analyse_transcript;"
        "analyse_transcript('we we go', load_tagger(Options().models));"
        "sys.exit(bool({'torch', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

"""`hearken train` and `hearken evaluate`, on a little real speech."""

import csv
import json

import numpy as np
import pytest

from hearken.cli import main
from ml.fusion.weighing import load_fusion
from ml.models.folder import ModelFolder, speaker_key
from ml.options import ModelSet
from ml.training import corpora
from tests import media
from tests.shared import DATA, needs_shared

CHAT_MARKS = {"block": "≠", "interjection": "&-um "}


def hearken(*arguments):
    return main(list(map(str, arguments)))


@pytest.fixture
def clinic(tmp_path):
    """Three speakers, each with one recording of four clips and its CHAT transcript."""
    clips = [row for row in corpora.stuttering_clips(DATA) if row.labels <= set(CHAT_MARKS)]
    for speaker in ("s015", "s054", "s038"):
        rows = [row for row in clips if row.speaker == speaker and row.labels and row.words][:4]
        lines = [
            f"*PAR:\t{CHAT_MARKS[min(row.labels)]}{' '.join(row.words)} . "
            f"\x15{3000 * place}_{3000 * place + 3000}\x15"
            for place, row in enumerate(rows)
        ]
        folder = tmp_path / "clinic" / speaker
        folder.mkdir(parents=True)
        media.write_media(folder / "talk.wav", np.concatenate([row.samples for row in rows]))
        (folder / "talk.cha").write_text("\n".join(["@Begin", *lines, "@End", ""]), "utf-8")
    return tmp_path / "clinic"


@pytest.fixture
def data(tmp_path):
    """A public data folder of three short readings."""
    data = tmp_path / "data"
    short = sorted(corpora.fluent_readings(DATA), key=lambda row: len(row.words))
    rows = [next(row for row in short if row.fold == fold) for fold in ("train", "1", "2")]
    (data / "fluent").mkdir(parents=True)
    with (data / "fluent/utterances.csv").open("w", newline="", encoding="utf-8") as file:
        table = [(row.path, row.speaker.split()[1], " ".join(row.words)) for row in rows]
        csv.writer(file).writerows([("file", "speaker", "text"), *table])
    return data


@needs_shared
@pytest.mark.models
def test_a_clinic_trains_on_its_own_recordings_scores_the_result_and_uses_it(clinic, tmp_path):
    own, cache = ModelFolder(tmp_path / "own"), ("--cache", tmp_path / "cache")
    scores, drafts = tmp_path / "scores.json", tmp_path / "drafts"

    assert hearken("train", clinic, "--out", own.path, "--set", "open", *cache) == 0
    scoring = ("--suites", "clips", "conditions", "parts", "--json", scores, *cache)
    assert hearken("evaluate", clinic, "--models", own.path, *scoring) == 0
    assert hearken("analyse", clinic / "s015/talk.wav", "--models", own.path, "--out", drafts) == 0

    packaged = ModelFolder(ModelSet.OPEN.folder)
    assert own.head("1").read_bytes() != packaged.head("1").read_bytes()
    tuned, before = load_fusion(own.fusion()), load_fusion(packaged.fusion())
    assert all(tuned[track].threshold > before[track].threshold for track in before)
    assert own.manifest()["non_commercial"] is False
    assert own.manifest()["speakers"][speaker_key("clinic s038")] == "2"
    clips, conditions, parts = json.loads(scores.read_bytes()).values()
    assert list(conditions) == ["clean", "noise", "echo", "telephone"]
    assert conditions["noise"]["word_error_rate"]["value"] < 1
    assert len(parts) > 2
    assert (clips["clips"], clips["speakers"]) == (12, 3)
    assert clips["word_error_rate"]["value"] < 0.7
    models = json.loads((drafts / "talk.json").read_bytes())["models"]
    assert models["trained set"] == own.version() != packaged.version()


@needs_shared
@pytest.mark.models
def test_a_set_is_made_from_the_corpora_and_a_seed_makes_it_the_same_again(data, tmp_path):
    first, second = ModelFolder(tmp_path / "first"), ModelFolder(tmp_path / "second")

    for models in (first, second):
        options = ("--set", "open", "--cache", tmp_path / "cache", "--out", models.path)
        assert hearken("train", data, *options) == 0

    assert first.version() == second.version()
    packaged = {file.name for file in ModelSet.OPEN.folder.iterdir() if file.suffix != ".md"}
    assert {file.name for file in first.path.iterdir()} == packaged


@needs_shared
@pytest.mark.models
def test_a_clinic_that_goes_on_from_the_full_set_tunes_both_heads_of_each_fold(clinic, tmp_path):
    own, packaged = ModelFolder(tmp_path / "own"), ModelFolder(ModelSet.FULL.folder)

    assert hearken("train", clinic, "--out", own.path, "--cache", tmp_path / "cache") == 0

    for fold in corpora.FOLDS:
        assert len(own.heads(fold)) == 2
        for tuned, before in zip(own.heads(fold), packaged.heads(fold), strict=True):
            assert tuned.read_bytes() != before.read_bytes()


@needs_shared
@pytest.mark.models
def test_the_full_set_gets_a_second_head_in_each_fold(data, tmp_path):
    clips = corpora.stuttering_clips(DATA)
    rows = [next(row for row in clips if row.fold == fold) for fold in ("train", "1")]
    (data / "stuttering").mkdir()
    with (data / "stuttering/clips.csv").open("w", newline="", encoding="utf-8") as file:
        labels = corpora.CLIP_LABELS
        table = [
            (r.path, r.speaker, r.fold, "", *(int(x in r.labels) for x in labels)) for r in rows
        ]
        csv.writer(file).writerows([("file", "speaker", "fold", "verbatim", *labels), *table])
    made = ModelFolder(tmp_path / "made")

    assert hearken("train", data, "--only", "heads", "--cache", tmp_path, "--out", made.path) == 0

    heads = {file.read_bytes() for fold in corpora.FOLDS for file in made.heads(fold)}
    assert len(heads) == 2 * len(corpora.FOLDS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "--out", "models"], "holds no labelled recordings"),
        (["train", "--out", "models", "--set", "open", "--start", "full"], "non-commercial"),
        (["train", "--out", ModelSet.FULL.folder], "would overwrite"),
        (["evaluate", "--models", "."], "holds no trained models"),
        (["evaluate", "--suites", "fluent"], "can be scored by"),
        (["train", "--out", "grader", "--grading", "speech"], "needs the learners' corpus"),
        (["evaluate", "--grading", "scores"], "needs the learners' corpus"),
        (["evaluate", "--grading", "long", "--plot", "a.svg"], "--plot needs"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(
    arguments, cause, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)

    assert hearken(arguments[0], tmp_path, *arguments[1:]) == 2

    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())

"""`hearken grade`, and training and scoring the grader."""

import csv
import json
import re
from pathlib import Path

import pytest

from hearken.cli import main
from tests import media
from tests.shared import DATA, needs_shared

HOLIDAY = (
    "Last summer I went to the sea with my family. We stayed in a small hotel near the beach, "
    "and every morning we swam before breakfast. In the evening we walked around the town and ate "
    "fresh fish. It was a very good holiday because I could rest and talk with my parents."
)
TRIP = "Tell me about a holiday that you enjoyed."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tests").mkdir()


def grade(*rows, options=()):
    with Path("tests/manifest.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("candidate", "file", "text", "prompt", "stutters"), *rows])
    status = main(["grade", "tests/manifest.csv", "--out", "out", *options])
    return status, json.loads(Path("out/grades.json").read_bytes())


def typed(name, text):
    Path("tests", name).write_text(text, "utf-8")
    return name


@pytest.mark.models
def test_transcripts_get_levels_and_a_bad_file_does_not_stop_the_rest(capsys):
    status, grades = grade(
        ("ann", typed("a.txt", HOLIDAY), "", TRIP),
        ("bo", "missing.wav"),
        ("cy", "a.txt", "", "How do you repair a bicycle?"),
        ("di", typed("empty.txt", "\n")),
        ("ed", typed("e.txt", "Ich wohne seit zwei Jahren mit meiner Schwester in einem Dorf.")),
        ("flo", typed("f.txt", "Um, yes.")),
    )

    assert status == 1
    assert capsys.readouterr().err.startswith("missing.wav: ")
    assert grades["format"] == 1
    assert [each["file"] for each in grades["responses"]][:3] == ["a.txt", "missing.wav", "a.txt"]
    assert all(each["scores"] is None for each in grades["responses"])
    assert grades["responses"][0]["on_topic"] > 0.5 > grades["responses"][2]["on_topic"]
    ann, *others = grades["candidates"]
    assert ann["level"]["interval"][0] < ann["level"]["value"] < ann["level"]["interval"][1]
    assert ann["level"]["cefr"] in ("A2", "B1")
    assert [(each["level"], each["refer"], each["referrals"]) for each in others] == [
        (None, True, [why])
        for why in ("unreadable", "off_topic", "silent", "other_language", "too_short")
    ]


@pytest.mark.models
def test_case_punctuation_the_examiner_and_stutters_do_not_change_a_transcripts_level():
    stuttered = HOLIDAY.replace("family", "f- f- family").replace("We stayed", "We we um we stayed")
    _, grades = grade(
        ("plain", typed("a.txt", HOLIDAY)),
        ("shouted", typed("b.txt", HOLIDAY.upper().replace(".", "").replace(",", ""))),
        ("asked", typed("c.txt", f"Examiner: {TRIP}\nCandidate: {HOLIDAY}")),
        ("stuttered", typed("d.txt", stuttered), "", "", "yes"),
    )

    first, *others = (each["level"] for each in grades["candidates"])
    assert others == [first] * 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.csv", "--out", "out"], "cannot be read"),
        (["m.csv", "--out", "m.csv"], "cannot be used for the results"),
        (["m.csv", "--out", "out", "--grader", "tests"], "holds no grader"),
        (["m.csv", "--out", "out", "--models", "best"], "takes full, open or a folder"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_grading(arguments, cause, capsys):
    Path("m.csv").write_text("candidate,file\nann,a.wav\n")

    assert main(["grade", *arguments]) == 2

    assert cause in capsys.readouterr().err
    assert not Path("out").exists()


@needs_shared
@pytest.mark.models
def test_a_grader_is_trained_from_marked_readings_scored_and_used():
    rows = [row for row in media.corpus_rows("learner-audio") if len(row["text"].split()) == 4]
    rows = list({row["speaker"]: row for row in rows}.values())[:24]
    Path("data/learner-audio").mkdir(parents=True)
    with Path("data/learner-audio/utterances.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"file": DATA / "learner-audio" / row["file"]} for row in rows)
    data = ["data", "--cache", "cache", "--grading"]

    assert main(["train", *data, "speech", "--out", "own"]) == 0
    assert main(["evaluate", *data, "scores", "--json", "s.json", "--plot", "s.svg"]) == 0
    reading = ("ann", DATA / "learner-audio" / rows[0]["file"], rows[0]["text"])
    status, grades = grade(reading, options=["--grader", "own"])

    assert json.loads(Path("own/grader.json").read_bytes())["sentences"] == 24
    assert json.loads(Path("s.json").read_bytes())["scores"]["all_speakers"]["speakers"] == 24
    assert "Share referred" in Path("s.svg").read_text("utf-8")
    assert status == 0
    scores = grades["responses"][0]["scores"]
    assert list(scores) == ["total", "accuracy", "fluency", "prosody"]
    assert scores["total"]["value"] == pytest.approx(int(rows[0]["total"]), abs=2)
    assert grades["candidates"][0]["level"] is None


@needs_shared
@pytest.mark.models
def test_a_level_is_trained_from_interviews_and_tells_other_learners_apart():
    corpus = DATA / "learner-interviews" / "learners"
    weak, strong = (
        [
            path
            for path in sorted(corpus.iterdir())
            if f"<SST_level>{n}<".encode() in path.read_bytes()
        ]
        for n in (3, 7)
    )
    (own := Path("data/learner-interviews/learners")).mkdir(parents=True)
    for path in (*weak[:8], *strong[:8]):
        (own / path.name).write_bytes(path.read_bytes())
    assert main(["train", "data", "--grading", "level", "--out", "own"]) == 0

    rows = []
    for path in (weak[-1], strong[-1]):
        turns = re.findall("<B>(.*?)</B>", path.read_text("latin-1"), re.DOTALL)
        rows.append((path.stem, typed(path.name, re.sub("<[^>]*>", " ", " ".join(turns)))))
    _, grades = grade(*rows, options=["--grader", "own"])
    low, high = (candidate["level"]["value"] for candidate in grades["candidates"])
    assert low < 5 < high

import csv
import json
import os
from pathlib import Path

import pytest

from hearken.cli import main
from ml.formats.chat_person import person_in
from ml.pipeline import Analyser
from webapp.cli import sources

RUN = ["analyse", "corpus", "--out", "out", "--table", "all.csv"]


def chat(tier, identity="3;06.15|female|CWS"):
    return (
        "@Begin\n@Participants:\tMOT Mother, CHI Target_Child\n"
        f"@ID:\teng|test|MOT|31;|female|||Mother|||\n@ID:\teng|test|CHI|{identity}||Target_Child|||\n"
        f"*CHI:\t{tier} .\n*MOT:\tgood .\n@End\n"
    )


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def table():
    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["sample"]: row for row in csv.DictReader(file)}


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("corpus/cws/01.cha", chat("a ↫b↫ball"))
    write("corpus/fluent/01.CHA", chat("a big red ball", "4;|male|"))
    write("corpus/typed.txt", "we we go up now")


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files analysed. One called `stop` is where Ctrl-C is pressed."""
    names, analyse = [], Analyser.analyse

    def noting(self, path, **options):
        if path.stem == "stop" and "stop" not in names:
            names.append("stop")
            raise KeyboardInterrupt
        names.append(path.as_posix())
        return analyse(self, path, **options)

    monkeypatch.setattr(Analyser, "analyse", noting)
    return names


def test_a_folder_gives_one_table_with_the_figures_of_each_files_own(capsys):
    write("corpus/cws/._01.cha", "\0")
    write("corpus/notes.pdf", "")
    assert main([*RUN, "--format", "measures"]) == 0
    rows = table()
    details = ["percent_ss", "age", "age_months", "sex", "group"]
    assert {name: [row[each] for each in details] for name, row in rows.items()} == {
        "typed": ["25.0", "NA", "NA", "NA", "NA"],
        "cws/01": ["50.0", "3;06.15", "42.5", "female", "CWS"],
        "fluent/01": ["0.0", "4;", "48.0", "male", "NA"],
    }
    (own,) = csv.DictReader(Path("out/cws/01.measures.csv").read_text("utf-8-sig").splitlines())
    assert own.items() <= {**rows["cws/01"], "sample": "01"}.items()
    told = capsys.readouterr().err
    assert "1 .pdf" in told
    assert "[3 of 3]" in told
    assert not list(Path("out").glob(".*"))


def test_the_table_has_each_files_warnings():
    write("corpus/plain.cha", chat("we we we go go to to it it"))
    main(RUN)
    codes = [each["code"] for each in json.loads(Path("out/plain.json").read_bytes())["warnings"]]
    assert "unmarked_repetitions" in codes
    assert table()["plain"]["warnings"].split() == codes


def test_a_file_that_fails_has_a_row_with_its_cause_and_no_figures():
    write("corpus/=bad.cha", chat("a <ball"))
    write("corpus/typed.wav", "")
    assert main(RUN) == 1
    rows = table()
    assert (rows["'=bad"]["status"], rows["'=bad"]["percent_ss"]) == ("failed", "NA")
    assert "a < has no >" in rows["'=bad"]["error"]
    assert (rows["typed.wav"]["status"], rows["typed.txt"]["status"]) == ("failed", "draft")


def test_an_interrupted_run_goes_on_with_what_is_new_changed_or_lost(analysed):
    write("corpus/fluent/stop.cha", chat("go"))
    assert main(RUN) == 130
    assert not Path("all.csv").exists()
    (journal,) = Path("out").glob(".*")
    journal.write_bytes(journal.read_bytes() + b'\n{"input": "cut sh')
    write("corpus/typed.txt", "we we go")
    Path("out/cws/01.json").unlink()
    analysed[:] = ["stop"]
    assert main(RUN) == 0
    assert analysed[1:] == ["corpus/typed.txt", "corpus/cws/01.cha", "corpus/fluent/stop.cha"]
    resumed = Path("all.csv").read_bytes()
    assert main(RUN) == 0
    assert (len(analysed), Path("all.csv").read_bytes()) == (8, resumed)


def test_a_run_with_other_options_starts_afresh(analysed):
    write("corpus/fluent/stop.cha", chat("go"))
    main(RUN)
    main([*RUN, "--patient", "MOT"])
    assert (table()["cws/01"]["percent_ss"], table()["cws/01"]["age"]) == ("0.0", "31;")


def test_results_within_the_folder_are_never_taken_for_inputs():
    for _ in range(2):
        assert main([*RUN, "--out", "corpus/out", "--format", "cha"]) == 0
        assert len(table()) == 3


def test_two_folders_keep_their_names():
    main(["analyse", "corpus/cws", "corpus/fluent", "--out", "out", "--table", "all.csv"])
    assert list(table()) == ["cws/01", "fluent/01"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--table", "corpus"], "is a folder"),
        (["--table", "corpus/typed.txt"], "overwrite"),
        (["--table", "out/typed.csv", "--format", "csv"], "replace a result"),
        (["--out", "corpus", "--format", "cha"], "take these results for inputs"),
        (["--transcript", "corpus/typed.txt"], "goes with one recording"),
    ],
)
def test_a_run_that_would_lose_something_is_refused_at_once(capsys, arguments, cause):
    assert main([*RUN, *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert not Path("out").exists()


def test_an_empty_or_an_endless_folder_is_refused(capsys, monkeypatch):
    Path("empty/inner").mkdir(parents=True)
    assert main(["analyse", "empty", "--out", "out"]) == 2
    monkeypatch.setattr(sources, "MOST_FILES", 2)
    assert main(RUN) == 2
    first, second = capsys.readouterr().err.splitlines()
    assert "no recording or transcript" in first
    assert "over 2 files" in second


def test_older_headers_give_the_age_and_sex():
    person = person_in("@Age of CHI:\t5;2.\n@Sex of CHI:\tmale\n@Age of MOT:\t30;\n*CHI:\tgo .")
    assert (person.age_months, person.sex, person.group) == (62, "male", None)


def test_files_are_found_on_a_drive_that_numbers_them_all_alike(monkeypatch):
    stat = Path.stat

    def unnumbered(path, **options):
        mode, _, *rest = stat(path, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", unnumbered)
    assert len(sources.find_sources([Path("corpus")], [Path()]).sources) == 3

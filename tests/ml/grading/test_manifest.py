import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ml.grading.manifest import ManifestRow, read_manifest
from ml.grading.types import Answer
from ml.types import InputError

CLEAN = (
    "candidate,file,text,prompt,stutters\n"
    'Zoë,a.wav,"Yes, it is.",,yes\n'
    "Zoë,talk/b.txt,,Why?,\n"
    "007,c.wav,,,no\n"
)


def read(folder, content):
    path = folder / "manifest.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_manifest(path)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("windows-1252"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("Yes;", "Yes,"),
        "Spring tests,,,,\n\n" + CLEAN.replace("\n", "\n,,,,\n") + "Total,3\n",
        CLEAN.replace("candidate,file", "Candidate ID, File name ").replace("talk/", "talk\\"),
        CLEAN.replace(",,", ",NA,").replace("yes", "TRUE").replace("\n007", "\n 007 "),
        CLEAN.replace("Zoë,t", "Zoe\u0308,t"),
        CLEAN.replace("stutters", "Stammering?").replace("prompt", "Prompts"),
        CLEAN.replace("\n", ",remarks\n"),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(saved, tmp_path):
    first, second, third = read(tmp_path, saved)

    assert first == ManifestRow(
        "Zoë", "a.wav", Answer(tmp_path / "a.wav", "Yes, it is.", None, True)
    )
    assert second.answer == Answer(tmp_path / "talk/b.txt", None, "Why?", stutters=True)
    assert third == ManifestRow("007", "c.wav", Answer(tmp_path / "c.wav"))


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "needs a row of headings"),
        ("name,recording\nA,a.wav", "needs a row of headings"),
        ("candidate,file\n", "no answers"),
        ("candidate,file,File name\nA,a.wav,b.wav", "Two columns"),
        ("candidate,file\nA,a.wav\n,b.wav", "Line 3 has no candidate"),
        ("candidate,file,text\nA,a.wav,Yes, it is.", "Line 2 has more cells"),
        ('candidate,file,text\nA,a.wav,"Yes\nB,b.wav,No', "Line 2 has a quotation mark"),
        ("candidate,file,stutters\nA,a.wav,a little", "Line 2 has “a little” for stutters"),
        ("candidate,file,text,question\nA,a.wav,,Why?", "“question” .* “prompt” or “stutters”"),
        ("candidate,file,stuters\nA,a.wav,1\nB,b.wav,0", "“stuters” is not known"),
        ("candidate,file,,text\nA,a.wav,Why?,", "heading of column 3"),
        (b"PK\x03\x04\x14\0\0\0", "workbook"),
    ],
)
def test_an_ambiguous_manifest_is_refused_with_its_cause(saved, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, saved)


def test_a_column_that_is_marked_empty_or_of_numbers_is_passed_over(tmp_path):
    (row,) = read(tmp_path, "candidate,file,# notes,spare,age\nA,a.wav,Was late,NA,12")

    assert row.answer == Answer(tmp_path / "a.wav")


@settings(derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab,;\t|\"' \n", max_size=20), st.sampled_from(",;\t"))
def test_any_prompt_that_a_spreadsheet_writes_is_read_back(tmp_path, middle, delimiter):
    with (tmp_path / "m.csv").open("w", newline="") as file:
        rows = [("prompt", "file", "candidate"), (f"Why {middle}?", "a.wav", "A")]
        csv.writer(file, delimiter=delimiter).writerows(rows)

    assert read_manifest(tmp_path / "m.csv")[0].answer.prompt == f"Why {middle}?"

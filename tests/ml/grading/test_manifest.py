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


def read(folder, content, warn=print):
    path = folder / "manifest.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_manifest(path, warn)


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
        CLEAN.replace("it is", "it\u00a0is"),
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
        ("candidate,file,text,question\nA,a.wav,,Why?", "“question” .* Rename it “prompt”,"),
        ("candidate,file,prompt,passage\nA,a.wav,Read this,We ran.", "Rename it “text”,"),
        ("candidate,file,text,disfluent\nA,a.wav,Hi,Yes\nB,b.wav,Hi,mild", "it “stutters”,"),
        ("candidate,file,stuters\nA,a.wav,1\nB,b.wav,0", "“stuters” is not known"),
        ("candidate,file,,text\nA,a.wav,Why?,", "heading of column 3"),
        (b"PK\x03\x04\x14\0\0\0", "workbook"),
    ],
)
def test_an_ambiguous_manifest_is_refused_with_its_cause(saved, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, saved)


@pytest.mark.parametrize(
    ("saved", "ignored"),
    [
        ("candidate,file,text,# notes,spare\nA,a.wav,Hi,Was late,NA", []),
        ("candidate,file,text,age,teacher\nA,a.wav,Hi,12,Test Teacher", ["age", "teacher"]),
        ("candidate,file,text,stutters,paid\nA,a.wav,Hi,no,yes", ["paid"]),
    ],
)
def test_a_column_that_could_change_no_grade_is_passed_over_by_name(saved, ignored, tmp_path):
    warnings = []
    (row,) = read(tmp_path, saved, warnings.append)

    assert row.answer == Answer(tmp_path / "a.wav", "Hi")
    assert warnings == [
        f"The heading “{name}” is not known, so its column is ignored." for name in ignored
    ]


def test_accents_outside_unicode_are_doubted(tmp_path):
    warnings = []
    read(tmp_path, CLEAN, warnings.append)
    assert not warnings
    read(tmp_path, CLEAN.encode("cp1250"), warnings.append)
    assert "CSV UTF-8" in warnings[0]


@settings(derandomize=True, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab,;\t|\"' \n", max_size=20), st.sampled_from(",;\t"))
def test_any_prompt_that_a_spreadsheet_writes_is_read_back(tmp_path, middle, delimiter):
    with (tmp_path / "m.csv").open("w", newline="") as file:
        rows = [("prompt", "file", "candidate"), (f"Why {middle}?", "a.wav", "A")]
        csv.writer(file, delimiter=delimiter).writerows(rows)

    assert read_manifest(tmp_path / "m.csv", print)[0].answer.prompt == f"Why {middle}?"

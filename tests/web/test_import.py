from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.types import InputError
from tests.clinic import export_consents, make_patient, make_team
from tests.web.pages import text_of
from webapp.imports import table
from webapp.imports.preview import preview
from webapp.patients.models import Patient

CLEAN = (
    "Name,Date of birth,Languages,Record number\n"
    'Zoë Test,2020-04-23,"English, Spanish",007\n'
    "Na Test,,,\n"
)
PATIENTS = [
    ("Na Test", None, [], ""),
    ("Zoë Test", date(2020, 4, 23), ["English", "Spanish"], "007"),
]
AMBIGUOUS = "Name,DOB\nTest One,03/04/2020\nTest Two,05/05/2019\n"


def upload(client, content):
    content = content.encode() if isinstance(content, str) else content
    return client.post(reverse("import_patients"), {"file": SimpleUploadedFile("a.csv", content)})


def confirm(client, shown, **choices):
    text = shown.context["form"]["text"].value()
    return client.post(reverse("import_patients"), {"text": text, "confirm": "", **choices})


def stored():
    return list(Patient.objects.values_list("name", "birth_date", "languages", "record_number"))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace(",", "\t").replace("h\t S", "h, S").encode("utf-16"),
        CLEAN.replace("ë", "e\u0308").replace(" Test", "\u00a0Test\0"),
        f"Caseload, all sites\n\nName,Test clinic\n{CLEAN},,,\n\nTotal,2\n",
        "sep=;\nMRN;LANGUAGE;PATIENT NAME ;D.O.B.;Phone\n"
        "007;english/spanish;Zoë Test;23.04.2020;1\n\nn/a;N/A;Na Test;-;2",
        "Surname,First name,Born,Language 1,Language 2,ID\n"
        "Test,Zoë,4/23/2020 0:00,English,Spanish,007\nTest,Na",
        *(CLEAN.replace("2020-04-23", day) for day in ("23-Apr-2020", '"April 23rd, 2020"')),
    ],
    ids=range(10),
)
def test_a_list_as_people_save_it_gives_the_same_patients(content, as_clinician):
    shown = upload(as_clinician, content)
    assert "2 new patients" in text_of(shown)
    assert stored() == []
    confirm(as_clinician, shown)
    assert stored() == PATIENTS


@pytest.mark.parametrize(
    ("order", "born"), [("day", date(2020, 4, 3)), ("month", date(2020, 3, 4))]
)
def test_an_ambiguous_date_is_asked_about(order, born, as_clinician):
    shown = upload(as_clinician, AMBIGUOUS)
    assert "Which date is “03/04/2020”, on line 2?" in text_of(shown)
    confirm(as_clinician, shown)
    assert stored() == []
    confirm(as_clinician, shown, order=order)
    assert [row[1] for row in stored()] == [born, date(2019, 5, 5)]


def test_an_order_that_another_row_contradicts_is_refused(as_clinician):
    shown = upload(as_clinician, f"{AMBIGUOUS}Test Three,23/04/2020")
    answer = confirm(as_clinician, shown, order="month")
    assert "Line 4: “23/04/2020” is not a date with the month first." in text_of(answer)
    assert stored() == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Test,03/04/19,,", "does not give its century"),
        ("Test,43944,,", "is not a date"),
        ("Test,2019-02-30,,", "is not a date"),
        ("Test,2999-01-01,,", "in the future"),
        (",2019-01-01,,", "has no name"),
        ("Test,,English,Polish,12", "more cells than there are headings"),
        ("Test,,,9.43E+09", "rounded the record number"),
        ("\x1b[32mTest,,,", "cannot be read"),
        ("T" * 201, "at most 200 characters"),
    ],
)
def test_one_bad_row_is_named_and_nobody_is_added(row, cause, as_clinician):
    text = text_of(confirm(as_clinician, upload(as_clinician, CLEAN + row)))
    assert "Line 4:" in text
    assert cause in text
    assert stored() == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04\x14\x00\x06\x00", "workbook"),
        ("Test Child,2020-01-01", "No heading"),
        ("Name,DOB\n", "no patients beneath"),
        ("Name,ID,MRN\nTest,1,2", "“ID” and “MRN”"),
        ('Name\n"Test One\nTest Two', "Line 2 has a quotation mark"),
        ("Name\n" + "Test\n" * (table.MAX_PATIENTS + 1), "limit of 10,000 patients"),
        (b"a" * (table.MAX_BYTES + 1), "5 MB"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_list_is_refused_with_its_cause(content, cause, as_clinician):
    assert cause in str(upload(as_clinician, content).context["form"].errors)


def test_duplicates_are_shown_and_left_out_unless_ticked(as_clinician, team):
    make_patient(team, "Zoë O’Test", record_number="0042")
    make_patient(make_team("south.example"), "Test New")
    shown = upload(
        as_clinician,
        'Name,DOB,MRN\n"otest, zoe",2020-03-01,\nTest Other,,42\nTest New,,\nTest New,,\n'
        "Zoë O’Test,2018-01-01,",
    )
    assert [entry.line for entry in shown.context["preview"].duplicates] == [2, 3, 5]
    assert "3 likely duplicates" in text_of(shown)
    confirm(as_clinician, shown, duplicate=["3"])
    confirm(as_clinician, shown)  # a second click
    names = [patient.name for patient in team.clinic.patients.all()]
    assert names == ["Test New", "Test Other", "Zoë O’Test", "Zoë O’Test"]


def test_a_name_stays_text_and_consent_is_not_imported(as_clinician):
    shown = upload(as_clinician, "Name,Consents to research\n=<b>Test</b>,yes")
    assert "<b>" not in shown.text
    confirm(as_clinician, shown)
    patient = Patient.objects.get()
    assert (patient.name, export_consents(patient)) == ("=<b>Test</b>", (False, False))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(',;"\n\r\t 0123/-aé\0', max_size=60))
def test_any_rows_are_accounted_for_or_refused_with_a_message(body):
    try:
        read = table.read_table(f"Name,Date of birth\n{body}")
    except InputError:
        return
    found = preview(read, [], "day")
    assert len(found.new) + len(found.duplicates) + len(found.problems) == len(read.rows)

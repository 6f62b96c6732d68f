from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ml.types import InputError
from tests.clinic import export_consents
from tests.lists import add, answers, confirm, stored, update, upload
from tests.web.pages import text_of
from webapp.imports import files, table
from webapp.imports.forms import PreviewForm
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
    assert "Which date is “03/04/2020”, under “DOB”?" in text_of(shown)
    confirm(as_clinician, shown)
    assert stored() == []
    confirm(as_clinician, update(as_clinician, shown, order=order))
    assert [row[1] for row in stored()] == [born, date(2019, 5, 5)]


def test_an_order_that_another_row_contradicts_is_refused(as_clinician):
    shown = upload(as_clinician, f"{AMBIGUOUS}Test Three,23/04/2020")
    answer = confirm(as_clinician, update(as_clinician, shown, order="month"))
    assert "Line 4: DOB: “23/04/2020” is not a date with the month first." in text_of(answer)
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
        ("Test,,,9.43E+09", "Record number: a spreadsheet has rounded it"),
        ("\x1b[32mTest,,,", "cannot be read"),
        ("?ukasz Test,,,", "cannot be read"),
        ("T" * 201, "at most 200 characters"),
    ],
)
def test_one_bad_row_is_named_and_nobody_is_added(row, cause, as_clinician):
    text = text_of(add(as_clinician, CLEAN + row))
    assert "Line 4:" in text
    assert cause in text
    assert stored() == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04\x14\x00\x06\x00", "workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as .xlsx, with no password"),
        ("%PDF-1.7", "neither"),
        ("Name,DOB\n", "no patients beneath"),
        ('Name\n"Test One\nTest Two', "Line 2 has a quotation mark"),
        ("Name\n" + "Test\n" * (table.MAX_PATIENTS + 1), "limit of 10,000 patients"),
        (b"a" * (files.MAX_BYTES + 1), "5 MB"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_list_is_refused_with_its_cause(content, cause, as_clinician):
    assert cause in str(upload(as_clinician, content).context["form"].errors)


def test_the_rest_can_be_added_without_a_bad_row(as_clinician):
    shown = upload(as_clinician, f"{CLEAN}Test Late,03/04/19")
    done = as_clinician.get(confirm(as_clinician, shown, skip_problems="on").url)
    assert "2 patients added. 1 row with a problem left out." in text_of(done)
    assert stored() == PATIENTS


@pytest.mark.parametrize(
    ("content", "is_doubtful"),
    [
        ("Name\nŻaneta Test".encode("cp1250"), True),
        ("Name\nДарья Тест".encode("cp1251"), True),
        ("Name\nZoë Test".encode("cp1252"), True),
        ("Name\nZoë Test\n".encode() + "Léa Test".encode("latin-1"), True),
        (b"Name\nZoe Test", False),
        ("Name\nŻaneta Test".encode(), False),
        ("Name\nŻaneta Test".encode("utf-16"), False),
    ],
)
def test_accents_outside_unicode_are_doubted_on_every_preview(content, is_doubtful, as_clinician):
    text = text_of(update(as_clinician, upload(as_clinician, content)))
    assert ("Accented letters may be wrong" in text) == ("CSV UTF-8" in text) == is_doubtful


@pytest.mark.parametrize(
    ("content", "name", "born"),
    [
        ("Ambulanz\nKind;Geburtstag\nZoë Test;23.04.2020\nNa Test;1.1.2019", "Kind", "Geburtstag"),
        ("Zoë Test,2020-04-23\nNa Test,2019-01-01", "Column A", "Column B"),
    ],
)
def test_unknown_headings_or_none_are_asked_about(content, name, born, as_clinician):
    shown = upload(as_clinician, content)
    assert "Say which column has the patient’s full name" in text_of(shown)
    confirm(as_clinician, update(as_clinician, shown, {name: "Full name", born: "Date of birth"}))
    assert [row[:2] for row in stored()] == [
        ("Na Test", date(2019, 1, 1)),
        ("Zoë Test", date(2020, 4, 23)),
    ]


def test_another_row_of_headings_is_guessed_afresh(as_clinician):
    shown = upload(as_clinician, "Clinician,Status,Due\nBorn,Name\n2020-04-23,Zoë Test")
    shown = update(as_clinician, shown, {"Headings": "Line 2"})
    assert "Line 1 is taken for a title or note" in text_of(shown)
    assert list(answers(shown).values())[1:] == ["Date of birth", "Full name"]


def test_a_name_stays_text_and_consent_is_not_imported(as_clinician):
    shown = upload(as_clinician, "Name,Consents to research\n=<b>Test</b>,yes")
    assert "<b>" not in shown.text
    confirm(as_clinician, shown)
    patient = Patient.objects.get()
    assert (patient.name, export_consents(patient)) == ("=<b>Test</b>", (False, False))


@settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.text(',;"\n\r\t 0123/-aé\0', max_size=60))
def test_any_rows_are_accounted_for_or_refused_with_a_message(team, body):
    try:
        listed = files.read_list(f"Name,Date of birth\n{body}".encode())
    except InputError:
        return
    form = PreviewForm(listed, {"order": "day"}, team.clinician)
    if not form.open_questions:
        found = preview(form.table, form.reader, team.clinician)
        read = [*found.new, *(each.row for each in found.duplicates)]
        lines = [line for row in read for line in (row.line, *row.more_lines)]
        assert sorted([*lines, *found.problems]) == list(form.table.rows)

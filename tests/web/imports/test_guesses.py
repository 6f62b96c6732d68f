import pytest

from tests.lists import add, confirm, stored, update, upload
from tests.web.pages import text_of
from webapp.imports import files, guessing, table
from webapp.patients.models import Patient


def guessed(text):
    (sheet,) = files.read_list(text.encode()).sheets
    columns = table.read_table(sheet, table.find_header(sheet), is_workbook=False).columns
    guessing.guess(columns, [])
    return columns


@pytest.mark.parametrize(
    "content",
    [
        "Legal first name,Legal last name\nIda,Test",
        "Forename(s),Middle initial,SURNAME\nIda,Q,Test",
        "childFirstName,child_last_name,parentFirstName,parentLastName\nIda,Test,Uma,Other",
        "Name (mother),Student’s full legal name\nUma Other,Ida Test",
        "Parent/Guardian Name,Name,Teacher,School name\nUma Other,Ida Test,Eli Other,Test School",
        "Name,Patient name\nUma Other,Ida Test",
        "First name,Last name,Name of child\nUma,Other,Ida Test",
        "Child's name,Surname\nIda,Test",
        "Name,Surname\nIda Test,Test",
        "Name,First name,Surname,Preferred name\nUma Other,Ida,Test,Id",
        "Client,Name\nC-1042,Ida Test",
        "Patient,Full name\nI.T.,Ida Test",
        "Parent,,Child,\nFirst name,Surname,First name,Surname\nUma,Other,Ida,Test",
        "Child,Next of kin,\nName,Name,Phone\nIda Test,Uma Other,0100",
        "Patients\n\nName\nIda Test",
    ],
)
def test_the_name_is_the_patients_own_and_whole(content, as_clinician):
    add(as_clinician, content)
    assert Patient.objects.get().name == "Ida Test"


@pytest.mark.parametrize(
    "content",
    [
        "First name,Last initial\nIda,T",
        "First name,Surname\nIda,T.",
        "Initial,Last name\nI,Test",
        "Rufname,Last name\nIda,Test",
        "Name,Name\nIda Test,Uma Other",
        "Name (parent),DOB\nUma Other,2020-04-23",
        "MD name,DOB\nUma Other,2020-04-23",
        "Name,Student\nIda Test,Uma Other",
        "Name,Name the child goes by\nUma Other,Ida Test",
        "Name (GP),DOB\nUma Other,2020-04-23",
        "Child's first name,Parent's surname\nIda,Other",
        "Parent first name,Surname,Child's first name\nUma,Other,Ida",
        "Name,Son/daughter\nUma Other,Ida Test",
        "Name,CYP name\nUma Other,Ida Test",
        "Name,Child (first and last)\nUma Other,Ida Test",
        "Full name,Relationship to child\nUma Other,mother",
        "First name,Surname\nida,t",
    ],
)
def test_a_name_that_may_be_partial_or_another_persons_is_asked_about(content, as_clinician):
    assert "Say which column has the patient’s full name" in text_of(add(as_clinician, content))
    assert stored() == []


@pytest.mark.parametrize("heading", ["No.", "#", "Nr", "ID", "Patient no", "Case #", "Ref", ""])
@pytest.mark.parametrize("first", [1, 51])
def test_a_row_number_is_no_record_number(heading, first):
    number, name = guessed(f"{heading},Name\n{first},Ida Test\n{first + 1},Eli Test")
    assert (number.meaning, name.meaning) == ("", "name")


@pytest.mark.parametrize(
    ("content", "number"),
    [
        ("No,Name,MRN\n1,Ida Test,2", "2"),
        ("ID,Name,NHS no.\n70001,Ida Test,999 000 0001", "999 000 0001"),
        ("Client ID,Name\n0042,Ida Test", "0042"),
        ('Record #,Name\n="0042",Ida Test', "0042"),
        ("Parent ID,Name,Phone number\n70001,Ida Test,0100", ""),
    ],
)
def test_a_record_number_is_found(content, number, as_clinician):
    add(as_clinician, content)
    assert Patient.objects.get().record_number == number


@pytest.mark.parametrize(
    ("headings", "cells", "languages"),
    [
        ("Main language,Additional language(s)", "English,Urdu", ["English", "Urdu"]),
        ("L1,L2,3rd lang.", "English,Urdu,Twi", ["English", "Urdu", "Twi"]),
        ("Mother tongue,Language at school", "Twi,English", ["Twi", "English"]),
        ("Language,Also at home", "English,Urdu", ["English", "Urdu"]),
        ("Language,Language", 'English,"Urdu\nTwi"', ["English", "Urdu", "Twi"]),
        ("Language,Bilingual?", "English,Yes", ["English", "Another Language"]),
        ("Language,English first language?", "English,No", ["English", "Another Language"]),
        ("Language,Monolingual", "English,No", ["English", "Another Language"]),
        ("Language,Speaks only English", "English,Yes", ["English"]),
        (
            "Language,English as an additional language",
            "English,Y",
            ["English", "Another Language"],
        ),
        ("Language,Language spoken with mother", "English,Ewe", ["English", "Ewe"]),
        ("Language,EAL", "English,N", ["English"]),
        ("Language,Language delay,Nationality", "English,yes,Irish", ["English"]),
    ],
)
def test_every_language_is_kept(headings, cells, languages, as_clinician):
    add(as_clinician, f"Name,{headings}\nIda Test,{cells}")
    assert Patient.objects.get().languages == languages


def test_a_guess_can_be_changed_and_what_was_not_previewed_is_not_added(as_clinician):
    shown = upload(as_clinician, "No.,Name,Language\n7,Ida Test,Python")
    assert "may be row numbers" in text_of(shown)
    shown = confirm(as_clinician, shown, {"No.": "Record number", "Language": "Not imported"})
    assert "Nothing was added" in text_of(shown)
    assert stored() == []
    confirm(as_clinician, shown)
    assert stored() == [("Ida Test", None, [], "7")]


def test_two_columns_cannot_be_one_thing(as_clinician):
    shown = upload(as_clinician, "Name,DOB,Seen\nIda Test,2020-04-23,2024-01-01")
    shown = update(as_clinician, shown, {"Seen": "Date of birth"})
    assert "Only one column can be “Date of birth”" in text_of(shown)


@pytest.mark.parametrize("numbers", ["001 002 003", "P1 P2 P3", "RX42 RX42 RX42"])
def test_a_number_that_tells_no_child_from_another_is_no_record_number(numbers):
    rows = "{},Ida Test\n{},Eli Test\n{},Uma Test".format(*numbers.split())
    number, _ = guessed(f"Clinic ID,Name\n{rows}")
    assert number.meaning == ""


@pytest.mark.parametrize(
    ("headings", "meaning"),
    [
        ("Name,Parent,DOB", ""),
        ("Child,Mother's name,Date of birth", ""),
        ("Patient name,Name,DOB", ""),
        ("Name,Parent,Child's DOB", "birth_date"),
        ("Parent,Name,DOB", "birth_date"),
    ],
)
def test_a_date_of_birth_after_another_persons_name_is_left_to_choose(headings, meaning):
    *_, born = guessed(f"{headings}\nIda Test,Uma Other,2020-04-23")
    assert (born.meaning, bool(born.doubt)) == (meaning, not meaning)

from datetime import date

import pytest

from tests.clinic import make_patient, make_team
from tests.lists import add, confirm, stored, upload
from tests.web.pages import text_of
from webapp.patients.models import Patient
from webapp.records.corrections import merge

LIST = "Name,DOB\nIda Test,2020-03-01\nEli Test,2019-01-01"


def test_duplicates_are_shown_and_left_out_unless_ticked(as_clinician, team):
    make_patient(team, "Zoë O’Test", record_number="0042")
    make_patient(make_team("south.example"), "Test New")
    shown = upload(
        as_clinician,
        'Name,DOB,MRN\n"otest, zoe",2020-03-01,\nTest Other,,42\nTest New,,\nTest New,,\n'
        "Zoë O’Test,2018-01-01,",
    )
    assert [each.row.line for each in shown.context["preview"].duplicates] == [3, 5, 2]
    assert "3 likely duplicates" in text_of(shown)
    confirm(as_clinician, shown, duplicate=["3"])
    names = [patient.name for patient in team.clinic.patients.all()]
    assert names == ["Test New", "Test Other", "Zoë O’Test", "Zoë O’Test"]


def test_two_children_with_one_number_stay_two(as_clinician, team):
    make_patient(team, "Uma Test", record_number="1")
    shown = upload(as_clinician, "Name,DOB,MRN\nIda Test,2018-01-01,1\nEli Test,2018-01-02,1")
    assert "Ida Test has the number of Uma Test" in text_of(shown)
    confirm(as_clinician, shown)
    assert len(stored()) == 3


def test_twins_with_one_number_are_shown_and_never_joined(as_clinician):
    shown = upload(as_clinician, "Name,DOB,MRN\nIda Test,2018-01-01,1\nEli Test,2018-01-01,1")
    confirm(as_clinician, shown, duplicate=["3"])
    assert len(stored()) == 2


def test_a_double_click_and_a_second_upload_add_nobody_again(as_clinician):
    shown = upload(as_clinician, LIST)
    assert confirm(as_clinician, shown).url == confirm(as_clinician, shown).url
    again = as_clinician.get(add(as_clinician, LIST).url)
    assert "0 patients added. 2 duplicates left out." in text_of(again)
    assert len(stored()) == 2


def test_a_preview_left_open_does_not_add_its_ticked_row_again(as_clinician, team):
    make_patient(team, "Ida Test")
    content = "Name,DOB\nIda Test,2020-03-01"
    first, second = upload(as_clinician, content), upload(as_clinician, content)
    confirm(as_clinician, first, duplicate=["2"])
    late = confirm(as_clinician, second, duplicate=["2"])
    assert "Nothing was added" in text_of(late)
    confirm(as_clinician, late)
    assert len(stored()) == 2


@pytest.mark.parametrize(
    "row",
    ["Idah Test,2020-03-01,", "Ida Test,2020-01-03,", "Ida Other,2020-01-03,B-77", "I. Other,,B77"],
)
def test_a_merged_duplicate_does_not_come_back(row, as_clinician, team):
    kept = make_patient(team, "Ida Test", record_number="A1")
    content = f"Name,DOB,MRN\n{row}"
    add(as_clinician, content)
    merge(kept, Patient.objects.exclude(pk=kept.pk).get(), by=team.clinician)
    shown = upload(as_clinician, f"{content}\nIda Test,2015-06-06,")
    assert "Another record was merged into this one" in text_of(shown)
    confirm(as_clinician, shown)
    assert sorted(row[1] for row in stored()) == [date(2015, 6, 6), kept.birth_date]


def test_a_preview_that_was_altered_adds_nobody(as_clinician):
    answer = confirm(as_clinician, upload(as_clinician, LIST), list="x")
    assert "Upload the list again" in text_of(as_clinician.get(answer.url))
    assert stored() == []

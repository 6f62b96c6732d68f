from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from tests.clinic import make_member, make_patient, make_team, signed_in
from tests.lists import add, answers, confirm, stored, update, upload
from tests.web.pages import text_of
from webapp.history.models import OutsideCount, Score
from webapp.patients.access import may_see
from webapp.patients.models import Patient

SCORES = "Name,DOB,Test scale,Conversation %SS,Date\nIda Test,2020-03-01,{},{},{}\n"


@pytest.fixture
def scale(team):
    return team.clinic.questionnaires.create(
        name="Test scale", lowest=1, highest=5, higher_is_better=False
    )


def contacts():
    return list(Patient.objects.get().contacts.values_list("name", "relation", "phone", "email"))


def test_a_coordinator_imports_where_each_patient_stands(team):
    programme, due = team.clinic.programmes.create(name="Test group"), timezone.localdate()
    add(
        signed_in(team.coordinator),
        "Name,SLT,Status,Programme,Next review,Referral date,Priority\n"
        f'Eli Test,"Clinician, Test",in THERAPY,test group,{due},2024-01-05,\n'
        f"Ida Test,,Waiting list,,,2024-01-05,Urgent\n"
        f"Uma Test,{team.admin.email},Discharged,,{due},,\nZoë Test",
    )
    eli, ida, uma, zoe = Patient.objects.all()
    assert (eli.clinician, eli.programme, eli.due_on) == (team.clinician, programme, due)
    assert (eli.status, eli.waiting_since) == ("therapy", None)
    assert (ida.is_urgent, ida.waiting_since, ida.clinician) == (True, date(2024, 1, 5), None)
    assert list(ida.status_changes.values_list("status", "date", "by")) == [
        ("waiting", date(2024, 1, 5), team.coordinator.pk)
    ]
    assert (uma.clinician, uma.status, uma.due_on) == (team.admin, "discharged", None)
    assert (zoe.status, zoe.status_changes.count()) == ("", 0)


def test_a_value_that_matches_nothing_waits_for_a_choice(as_clinician, team):
    outsider = make_team("south.example").admin
    shown = add(
        as_clinician,
        "Name,Therapist,Status\nEli Test,TC,Active\nIda Test,tc,active\n"
        f"Uma Test,{outsider.email},Waiting\nZoë Test,Test coordinator,",
    )
    assert "4 values that match nothing here" in text_of(shown)
    assert stored() == []
    chosen = {label: "Leave it empty" for label in answers(shown) if "“" in label}
    chosen |= {"Therapist: “TC”": "Test clinician", "Status: “Active”": "In therapy"}
    confirm(as_clinician, update(as_clinician, shown, chosen))
    assert list(Patient.objects.values_list("clinician", "status")) == [
        *[(team.clinician.pk, "therapy")] * 2,
        (None, "waiting"),
        (None, ""),
    ]


def test_a_name_that_two_clinicians_share_is_asked_about(as_clinician, team):
    namesake = make_member(team, "other")
    namesake.name = team.clinician.name
    namesake.save()
    shown = upload(as_clinician, "Name,Clinician\nIda Test,Test clinician")
    assert answers(shown)["Clinician: “Test clinician”"] == "Choose"


def test_a_student_discharges_nobody(team):
    student = signed_in(make_member(team, "student", is_student=True))
    shown = upload(student, "Name,Status\nIda Test,Discharged")
    assert "A student cannot discharge anyone" in text_of(shown)
    (field,) = shown.context["form"].value_fields
    confirm(student, update(student, shown, **{field.name: "discharged"}))
    assert stored() == []


def test_a_limited_clinician_keeps_sight_of_their_import_and_learns_of_nobody(as_clinician, team):
    team.clinic.own_caseloads_only = True
    team.clinic.save()
    hidden = make_patient(team, "Hidden Test", record_number="9", clinician=team.admin)
    content = "Name,MRN,Clinician\nEli Test,9,\nIda Test,8,Test admin"
    shown = upload(as_clinician, content)
    assert "Hidden" not in shown.text
    confirm(as_clinician, shown)
    eli, ida = Patient.objects.exclude(pk=hidden.pk)
    assert (eli.clinician, ida.clinician) == (team.clinician, team.admin)
    assert list(team.clinician.shared_patients.all()) == [ida]
    assert not may_see(team.clinician, hidden)
    assert "2 likely duplicates" in text_of(upload(as_clinician, content))


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        (
            "Mother,Father,Mum's mobile,Dad's email",
            "Uma Test,Eli Test,07700 900001,eli@test.example",
            [
                ("Uma Test", "mother", "07700 900001", ""),
                ("Eli Test", "father", "", "eli@test.example"),
            ],
        ),
        (
            "Contact 1,Relationship,Phone,Contact 2,Relationship,Phone",
            "Uma Test,aunt,0100,Eli Test,uncle,0200",
            [("Uma Test", "aunt", "0100", ""), ("Eli Test", "uncle", "0200", "")],
        ),
        (
            "Parent first name,Parent surname,Home phone,Mobile",
            "Uma,Test,0100,0200",
            [("Uma Test", "parent", "0100", ""), ("Uma Test", "parent", "0200", "")],
        ),
        ("Phone,Guardian", "0100,Uma Test", [("Uma Test", "guardian", "0100", "")]),
        ("Client phone", "0100", [("Ida Test", "self", "0100", "")]),
        ("Contact number", "0100", [("Name not given", "", "0100", "")]),
    ],
)
def test_each_detail_goes_to_its_own_contact(headings, cells, expected, as_clinician):
    add(as_clinician, f"Name,{headings}\nIda Test,{cells}")
    assert sorted(contacts()) == sorted(expected)
    assert "Ida Test" in text_of(as_clinician.get(reverse("search"), {"q": expected[0][2]}))


def test_a_line_for_each_score_gives_one_patient_with_all_of_them(as_clinician, team, scale):
    later = "Ida Test,2020-03-01,,0%,2025-02-20\n"
    add(as_clinician, SCORES.format('"3,5"', "6.2E+00", "2024-01-05") + later + later)
    patient = Patient.objects.get()
    assert list(patient.scores.values_list("questionnaire", "value", "date", "added_by")) == [
        (scale.pk, 3.5, date(2024, 1, 5), team.clinician.pk)
    ]
    assert list(patient.outside_counts.values_list("task", "percent_ss", "date")) == [
        ("conversation", 6.2, date(2024, 1, 5)),
        ("conversation", 0, date(2025, 2, 20)),
    ]


def test_a_scores_task_and_date_are_asked_for_where_no_heading_gives_them(as_clinician):
    shown = upload(as_clinician, "Name,Pre %SS,Post %SS,Date\nIda Test,8,2,2024-01-05")
    assert "“Pre %SS” needs a date" in text_of(shown)
    assert {"Choose"} == {answer for label, answer in answers(shown).items() if ", for" in label}
    chosen = {"Post %SS": "Not", "Measure, for Pre %SS": "%SS, reading"}
    confirm(as_clinician, update(as_clinician, shown, chosen))
    assert list(OutsideCount.objects.values_list("task", "percent_ss")) == [("reading", 8)]


def test_each_score_takes_the_date_that_is_named_for_it(as_clinician, scale):
    headings = "Name,Reading %SS,Test scale date,Test scale score,Reading %SS date"
    add(as_clinician, f"{headings}\nIda Test,4,2024-01-05,2,2023-06-20")
    assert Score.objects.get().date == date(2024, 1, 5)
    assert OutsideCount.objects.get().date == date(2023, 6, 20)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ((9, "", "2024-01-05"), "9 is outside 1 to 5"),
        (("", 101, "2024-01-05"), "101 is outside 0 to 100"),
        (("", "3-4", "2024-01-05"), "as a plain number"),
        ((2, "", ""), "has no date"),
        ((2, "", "2019-01-05"), "before the date of birth"),
    ],
)
def test_a_score_that_cannot_be_right_is_named(cells, cause, as_clinician, scale):
    good = "Eli Test,2020-03-01,2,2,2024-01-05"
    assert cause in text_of(add(as_clinician, SCORES.format(*cells) + good))
    assert stored() == []


def test_a_coordinator_imports_no_score(team, scale):
    coordinator = signed_in(team.coordinator)
    shown = upload(coordinator, SCORES.format(2, 4, "2024-01-05"))
    assert "Only a clinician can import scores" in text_of(shown)
    forced = {"column-0-1-2": "score", "column-0-1-4": "score_date"}
    confirm(coordinator, update(coordinator, shown, **forced))
    assert (len(stored()), Score.objects.count(), OutsideCount.objects.count()) == (1, 0, 0)


def test_more_rows_take_no_more_queries(as_clinician, scale):
    def queries(names):
        lines = [f"Test {name},Waiting,Test admin,Uma Test,2,2024-01-05" for name in names]
        shown = upload(as_clinician, "\n".join(["Name,Status,SLP,Carer,Test scale,Date", *lines]))
        with CaptureQueriesContext(connection) as made:
            confirm(as_clinician, shown)
        return len(made)

    assert queries("ab") == queries("cdefghijkl")
    assert Score.objects.count() == 12


MORE = (
    "Name,DOB,Languages,Clinician,Status,Carer,Test scale,Date\n"
    "Ida Test,2020-03-01,Urdu,Test admin,Waiting,Uma Test,2,2024-01-05\n"
    "Ida Test,2020-03-01,,,,Uma Test,3,2024-06-05\n"
)


def test_a_patient_gains_what_they_lack_once_and_only_if_asked(as_clinician, team, scale):
    ida = make_patient(team, "Ida Test", clinician=team.clinician)
    add(as_clinician, MORE)
    assert not contacts()
    first, left_open = upload(as_clinician, MORE), upload(as_clinician, MORE)
    assert "status: Waiting · language: Urdu · contact: Uma Test" in text_of(first)
    confirm(as_clinician, first, complete="on")
    assert "Nothing was added" in text_of(confirm(as_clinician, left_open, complete="on"))
    ida.scores.filter(value=3).update(deleted_at=timezone.now())
    confirm(as_clinician, upload(as_clinician, MORE), complete="on")
    ida.refresh_from_db()
    assert (ida.languages, ida.clinician) == (["English", "Urdu"], team.clinician)
    assert (ida.is_waiting, ida.status_changes.count()) == (True, 1)
    assert contacts() == [("Uma Test", "carer", "", "")]
    assert [each.value for each in ida.scores.all()] == [2]


def test_nothing_is_added_to_a_patient_who_may_be_someone_else(as_clinician, team, scale):
    namesake = make_patient(team, "Ida Test", birth_date=None)
    confirm(as_clinician, upload(as_clinician, MORE), complete="on")
    assert not Score.objects.exists()
    Patient.objects.update(birth_date=date(2020, 3, 1))
    confirm(as_clinician, upload(as_clinician, MORE), complete="on", duplicate=["2"])
    assert (namesake.scores.count(), Score.objects.count()) == (0, 1)

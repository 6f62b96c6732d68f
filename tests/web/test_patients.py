from datetime import date

import pytest
from django.urls import reverse

from tests.clinic import make_patient, make_session, make_team, signed_in
from tests.web.pages import text_of
from webapp.patients.models import Patient, PatientSession


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("english", ["English"]),
        ("English, spanish", ["English", "Spanish"]),
        ("English and Mandarin; english /", ["English", "Mandarin"]),
        (" ", []),
    ],
)
def test_languages_are_read_as_people_type_them(as_clinician, typed, kept):
    as_clinician.post("/patients/new/", {"name": "Test Child", "languages": typed})
    patient = Patient.objects.get()
    assert patient.languages == kept
    form = as_clinician.get(reverse("edit_patient", args=[patient.pk])).context["form"]
    assert form["languages"].value() == ", ".join(kept)


@pytest.mark.parametrize(
    ("born", "message"),
    [("2999-01-01", "in the future"), ("0019-01-01", "four digits"), ("03/04/2020", "year-month")],
)
def test_a_doubtful_birth_date_is_refused_and_the_form_is_kept(as_clinician, born, message):
    page = as_clinician.post("/patients/new/", {"name": "Test Child", "birth_date": born})
    assert message in text_of(page)
    assert 'value="Test Child"' in page.text


@pytest.mark.parametrize("query", ["zoe", "O'NEIL zoë", "oneil, Zo", "ab-12"])
def test_search_ignores_case_accents_and_order(team, as_clinician, query):
    wanted = make_patient(team, "Zoë O’Neil (test)", record_number="AB-123")
    make_patient(team, "Test Child")
    assert list(as_clinician.get("/patients/", {"q": query}).context["page"]) == [wanted]


@pytest.mark.parametrize("query", ["%", "_", "\x00", "x" * 1000])
def test_an_odd_search_finds_nobody(team, as_clinician, query):
    make_patient(team)
    assert "No patient matches" in text_of(as_clinician.get("/patients/", {"q": query}))


def test_a_renamed_patient_is_found_by_the_new_name(team, as_clinician):
    patient = make_patient(team)
    as_clinician.post(reverse("edit_patient", args=[patient.pk]), {"name": "Test Renamed"})
    assert list(as_clinician.get("/patients/", {"q": "renamed"}).context["page"]) == [patient]


def test_a_name_or_note_that_holds_html_stays_text(team, as_clinician):
    markup = "<b>=1+1</b>"
    session = make_session(team, make_patient(team, markup), notes=markup)
    own_pages = [session.get_absolute_url(), session.patient.get_absolute_url()]
    for address in ["/patients/", "/sessions/", *own_pages]:
        page = as_clinician.get(address)
        assert markup in text_of(page)
        assert markup not in page.text


@pytest.mark.parametrize(
    ("day", "months"), [(date(2026, 3, 14), 71), (date(2026, 3, 15), 72), (date(2020, 3, 1), None)]
)
def test_age_is_in_whole_months_on_the_day(day, months):
    assert Patient(birth_date=date(2020, 3, 15)).age_months_on(day) == months


def test_a_new_session_leads_a_clinician_to_its_first_sample(team, as_clinician):
    address = reverse("add_session", args=[make_patient(team).pk])
    answer = as_clinician.post(address, {"date": "2024-06-01", "clinician": team.clinician.pk})
    assert answer["Location"] == reverse("add_sample", args=[PatientSession.objects.get().pk])


def test_a_session_is_led_by_one_of_the_clinics_own_clinicians(team, as_clinician):
    address = reverse("add_session", args=[make_patient(team).pk])
    for leader in (team.coordinator, make_team("south.example").clinician):
        page = as_clinician.post(address, {"date": "2024-06-01", "clinician": leader.pk})
        assert list(page.context["form"].errors) == ["clinician"]


def test_a_patient_with_no_name_is_asked_for_one(as_clinician):
    page = as_clinician.post(reverse("add_patient"), {"name": " "})
    assert "Enter the patient's name." in text_of(page)


def test_a_coordinator_who_starts_a_session_chooses_its_clinician(team):
    address = reverse("add_session", args=[make_patient(team).pk])
    own = {"date": "2024-06-01", "clinician": team.coordinator.pk}
    assert list(signed_in(team.coordinator).post(address, own).context["form"].errors) == [
        "clinician"
    ]


def test_a_session_cannot_come_before_birth(team, session, as_clinician):
    edit = {"date": "2019-01-01", "clinician": team.clinician.pk}
    page = as_clinician.post(reverse("edit_session", args=[session.pk]), edit)
    assert "before the patient's date of birth" in text_of(page)
    edit = {"name": "Test Child", "birth_date": "2024-07-01"}
    page = as_clinician.post(reverse("edit_patient", args=[session.patient_id]), edit)
    assert "has a session before this date" in text_of(page)


def test_a_coordinators_edit_keeps_the_clinicians_notes(team):
    session = make_session(team, notes="Kept")
    edit = {"date": "2024-06-02", "clinician": team.clinician.pk, "notes": "Lost"}
    signed_in(team.coordinator).post(reverse("edit_session", args=[session.pk]), edit)
    session.refresh_from_db()
    assert (session.date, session.notes) == (date(2024, 6, 2), "Kept")

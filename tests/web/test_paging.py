import pytest
from django.urls import reverse
from django.utils import timezone

from tests.clinic import make_patient
from webapp.core import paging
from webapp.patients.models import PatientSession


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("", "1 to 25 of over 50"),
        ("x", "1 to 25 of over 50"),
        ("2", "26 to 50 of over 75"),
        ("3", "51 to 75 of 80"),
        ("4", "76 to 80 of 80"),
        ("99", "76 to 80 of 80"),
    ],
)
def test_every_session_of_a_long_list_can_be_reached(page, shown, team, as_clinician, monkeypatch):
    monkeypatch.setattr(paging, "COUNTED_AHEAD", 25)
    session = {"patient": make_patient(team), "clinician": team.clinician}
    today = timezone.localdate()
    PatientSession.objects.bulk_create(PatientSession(date=today, **session) for _ in range(80))
    assert shown in as_clinician.get(reverse("history"), {"page": page}).text

from datetime import date

import pytest

from tests.clinic import make_patient
from webapp.therapy.models import Criteria


@pytest.fixture
def child(team):
    programme = team.clinic.programmes.create(name="Lidcombe")
    Criteria.objects.create(programme=programme)
    return make_patient(team, programme=programme)


@pytest.fixture
def adult(team):
    return make_patient(team, "Test Adult", birth_date=date(1990, 1, 1))


@pytest.fixture
def scale(team):
    return team.clinic.questionnaires.create(
        name="Test impact", lowest=20, highest=100, higher_is_better=False
    )

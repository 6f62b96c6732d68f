import pytest

from tests.clinic import make_session, signed_in


@pytest.fixture
def as_admin(team):
    return signed_in(team.admin)


@pytest.fixture
def as_clinician(team):
    return signed_in(team.clinician)


@pytest.fixture
def session(team):
    return make_session(team)

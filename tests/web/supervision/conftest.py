import pytest

from tests.clinic import make_member


@pytest.fixture
def student(team):
    return make_member(team, "student", is_student=True)


@pytest.fixture
def supervisor(team):
    return make_member(team, "supervisor", is_supervisor=True)

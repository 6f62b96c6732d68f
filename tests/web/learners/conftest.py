import pytest

from tests.learners import switch_on


@pytest.fixture(autouse=True)
def _assessing(team):
    switch_on(team)

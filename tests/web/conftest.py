from datetime import timedelta

import pytest
from django.utils import timezone

from tests.clinic import make_session, signed_in
from tests.web.every_url import addresses_in


@pytest.fixture
def as_admin(team):
    return signed_in(team.admin)


@pytest.fixture
def as_clinician(team):
    return signed_in(team.clinician)


@pytest.fixture
def session(team):
    return make_session(team)


@pytest.fixture
def addresses(team):
    return addresses_in(team)


class Clock:
    def __init__(self):
        self.ahead = timedelta()

    def advance(self, **length):
        self.ahead += timedelta(**length)


@pytest.fixture
def clock(monkeypatch):
    """Django's clock, which a test can put forward."""
    clock, now = Clock(), timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + clock.ahead)
    return clock

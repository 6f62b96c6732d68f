"""Fixtures that several folders use. None is automatic, so the science's tests need no database."""

import pytest


@pytest.fixture
def team(db):
    from tests.clinic import make_team

    return make_team()


@pytest.fixture
def server(tmp_path):
    """A real `hearken serve` on an empty folder, which the test starts."""
    from tests.server import Server

    server = Server(tmp_path)
    yield server
    server.close()

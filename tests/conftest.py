"""Fixtures that several folders use. None is automatic, so the science's tests need no database."""

import os
from contextlib import closing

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


@pytest.fixture
def runner():
    from workers.runner import JobRunner

    with closing(JobRunner()) as runner:
        yield runner


@pytest.fixture(scope="session")
def postgres():
    from webapp.benchmarks.pages.postgres import Postgres

    with Postgres("fsync=off") as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    from tests.services import S3

    with S3() as server:
        yield server


@pytest.fixture(params=["folder", "S3"])
def storage(request, settings, monkeypatch, tmp_path):
    """An empty folder, and then an empty bucket of a real S3 server."""
    from webapp.settings.services import bucket_options

    settings.MEDIA_ROOT = tmp_path / "files"
    if request.param == "S3":
        variables = request.getfixturevalue("s3").new_bucket()
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        options = bucket_options(variables["HEARKEN_S3_BUCKET"])
        bucket = {"BACKEND": "webapp.core.s3.BucketStorage", "OPTIONS": options}
        settings.STORAGES = {**settings.STORAGES, "default": bucket}
    return request.param


@pytest.fixture
def redis():
    from tests.services import Redis

    server = Redis().start()
    yield server
    server.crash()


@pytest.fixture
def full_stack(postgres, redis, s3):
    """The variables of a server on PostgreSQL, Redis and S3, all empty."""
    urls = {"DATABASE_URL": postgres.new_database(), "HEARKEN_BROKER_URL": redis.url}
    return urls | s3.new_bucket()


@pytest.fixture(params=["one machine", "full stack"])
def either_server(request, server):
    if request.param == "full stack":
        server.variables |= request.getfixturevalue("full_stack")
    return server


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each process has a database server of its own, apart from the one that tests crash."""
    import environ
    from django.db import connection

    from webapp.benchmarks.pages.postgres import Postgres

    if connection.vendor != "postgresql":
        yield
        return
    with Postgres("fsync=off") as server:
        address = environ.Env.db_url_config(server.url())
        connection.settings_dict.update(
            {key: address[key] for key in ("USER", "PASSWORD", "HOST", "PORT")}
        )
        yield


def pytest_collection_modifyitems(config, items):
    """On PostgreSQL, leave out what would only repeat the run on SQLite."""
    if os.environ.get("HEARKEN_TEST_DATABASE") != "postgresql":
        return

    def depends_on_database(item):
        asks = {"db", "transactional_db"}.intersection(item.fixturenames)
        is_slow = item.get_closest_marker("models") or item.get_closest_marker("access")
        return (asks or item.get_closest_marker("django_db")) and not is_slow

    config.hook.pytest_deselected(items=[item for item in items if not depends_on_database(item)])
    items[:] = filter(depends_on_database, items)

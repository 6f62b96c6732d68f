"""A file and its row are kept together, or not at all, whatever falls between them."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from tests.clinic import make_sample, make_session
from webapp.core import files, pending_files
from webapp.core.files import stored_names
from webapp.operations.periodic import hourly
from webapp.privacy.erasure import erase
from webapp.recordings.models import Sample
from webapp.recordings.services import storing

pytestmark = [pytest.mark.usefixtures("storage"), pytest.mark.django_db(transaction=True)]


@pytest.fixture
def session(team):
    return make_session(team)


@pytest.fixture
def half_stored(session):
    """As a kill leaves it: the file is there, and neither its row nor any clean-up follows."""
    sample = Sample(session=session, source="transcript")
    stopped = pending_files.storing(
        sample.original, "originals/a", ContentFile(b"a"), owner=session.pk
    )
    stopped.__enter__()
    yield sample.original.name
    stopped.__exit__(None, None, None)


def hourly_tomorrow(monkeypatch):
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    hourly()


def test_what_a_kill_left_goes_once_it_cannot_still_be_on_its_way(
    session, half_stored, monkeypatch
):
    kept = make_sample(session).original.name
    # Its row may be in a newer copy of the database.
    unexplained = default_storage.save("originals/unexplained", ContentFile(b"sound"))
    hourly()
    assert default_storage.exists(half_stored)
    hourly_tomorrow(monkeypatch)
    assert set(stored_names()) == {kept, unexplained}
    assert not list(stored_names(files.PENDING))


def test_erasure_takes_what_a_kill_left_at_once(team, session, half_stored):
    erase(make_session(team).patient)
    assert default_storage.exists(half_stored)
    erase(session.patient)
    assert not list(stored_names())


def test_an_original_stays_if_only_the_reply_to_its_commit_was_lost(session, monkeypatch):
    def commit_unheard(commit=connection.commit):
        commit()
        raise OperationalError

    with monkeypatch.context() as broken:
        broken.setattr(connection, "commit", commit_unheard)
        with pytest.raises(OperationalError):
            make_sample(session, "kept words")
    hourly_tomorrow(monkeypatch)
    assert Sample.objects.get().original.read() == b"kept words"


def test_an_original_goes_with_a_row_that_is_refused_or_rolled_back(session, monkeypatch):
    with pytest.raises(KeyError), storing(Sample(session=session), ContentFile(b"a")):
        raise KeyError
    assert not list(stored_names())
    with transaction.atomic():
        make_sample(session)
        transaction.set_rollback(True)
    hourly_tomorrow(monkeypatch)
    assert not list(stored_names())

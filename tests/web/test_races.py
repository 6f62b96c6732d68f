"""A colleague erases or merges a record while a request that uses it is under way."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from tests.clinic import make_patient, make_sample, make_session, token_of, with_token
from webapp.analysis import adding
from webapp.core.files import stored_names
from webapp.patients.models import Patient
from webapp.privacy import erased_list, erasure
from webapp.recordings.models import Sample
from webapp.records import corrections

pytestmark = pytest.mark.django_db(transaction=True)
TYPED = {"task": "conversation", "text": "the b-ball"}


def once_before(monkeypatch, owner, name, interruption):
    original = getattr(owner, name)

    def interrupted(*args, **kwargs):
        monkeypatch.setattr(owner, name, original)
        interruption()
        return original(*args, **kwargs)

    monkeypatch.setattr(owner, name, interrupted)


@pytest.mark.parametrize("door", ["page", "API"])
def test_an_upload_for_someone_being_erased_is_refused_and_leaves_nothing(
    team, session, as_clinician, storage, monkeypatch, door
):
    once_before(monkeypatch, adding, "storing", lambda: erasure.erase(session.patient))
    if door == "page":
        address = reverse("add_sample", args=[session.pk])
        answer = as_clinician.post(address, TYPED, headers={"Accept": "text/html"})
    else:
        address = f"/api/v1/sessions/{session.pk}/samples"
        answer = with_token(token_of(team.clinician)).post(address, TYPED)
    assert answer.status_code == 404
    assert "It was erased" in answer.text
    assert not Sample.everything.exists()
    assert not list(stored_names())


def test_an_upload_that_ends_during_an_erasure_is_erased_too(
    session, as_admin, storage, monkeypatch
):
    once_before(monkeypatch, erased_list, "add_records", lambda: make_sample(session))
    patient = session.patient
    answer = as_admin.post(reverse("erase_person", args=[patient.pk]), {"name": patient.name})
    assert answer.status_code == 302
    assert not Patient.everything.exists()
    assert not list(stored_names())


def test_of_two_opposite_merges_the_second_is_refused(team, as_clinician, monkeypatch):
    one, other = (make_session(team, make_patient(team, name)).patient for name in "AB")
    once_before(
        monkeypatch, corrections, "merge", lambda: corrections.merge(other, one, by=team.admin)
    )
    address = reverse("merge_patients", args=[one.pk, other.pk])
    answer = as_clinician.post(address, {"same_person": "on"})
    assert (answer.status_code, "merged into another" in answer.text) == (404, True)
    assert (Patient.everything.get(), other.sessions.count()) == (other, 2)


def test_two_opposite_merges_at_one_instant_leave_one_whole_record(team):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    pair = [make_session(team, make_patient(team, name)).patient for name in "AB"]
    together = Barrier(2)

    def merge(patients):
        together.wait()
        try:
            corrections.merge(*patients, by=team.admin)
        except Patient.DoesNotExist:
            return "refused"
        finally:
            connection.close()
        return "merged"

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(merge, [pair, pair[::-1]])) == ["merged", "refused"]
    assert Patient.everything.get().sessions.count() == 2

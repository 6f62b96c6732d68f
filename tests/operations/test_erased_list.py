"""Which records the list of erasures takes away again. `test_backup` runs the commands."""

import pytest
from django.db import transaction

from tests.clinic import make_draft, make_patient, make_session, speech
from webapp.core import data_folder
from webapp.patients.models import Patient
from webapp.privacy import erased_list, erasure
from webapp.recordings.models import Sample
from webapp.records import corrections


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path, storage):
    settings.DATA_DIR = tmp_path


def test_an_older_database_loses_them_under_every_id_that_they_had(
    team, django_capture_on_commit_callbacks
):
    first, second, erased, other = (make_patient(team, name) for name in "ABCD")
    misfiled, silenced = (make_draft(make_session(team, other), speech(2), seconds=1) for _ in "12")
    with transaction.atomic():
        with django_capture_on_commit_callbacks(execute=True):
            corrections.merge(second, first, by=team.admin)
            corrections.merge(erased, second, by=team.admin)
        corrections.move(misfiled, make_session(team, erased), reason="Theirs", by=team.admin)
        erasure.erase(erased)
        erasure.remove_recordings([silenced])
        transaction.set_rollback(True)

    assert erasure.erase_again() == 5
    assert Patient.everything.get() == other
    assert list(Sample.everything.values_list("pk", "original")) == [(silenced.pk, "")]
    assert erasure.erase_again() == 0


def test_a_merge_alone_erases_nobody_and_nor_does_an_id_that_is_used_again(team):
    kept, duplicate, gone = (make_patient(team, name) for name in "ABC")
    erased_list.add_merge(duplicate.pk, kept.pk)
    erasure.erase(gone)
    make_patient(team, "Test Later", pk=gone.pk)
    assert erasure.erase_again() == 0


def test_a_backup_disk_that_was_away_or_full_catches_up(team, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    data_folder.add_backup_folder(tmp_path, disk)
    erasure.erase(patient := make_patient(team, "Test Secretname"))
    copy = disk / erased_list.FILE_NAME
    assert not copy.exists()
    copy.write_text("\n20270105T023000.000000Z record 1234")
    assert erased_list.outdated_copies() == [copy]
    erased_list.update_copies()
    assert [entry.ids for entry in erased_list.read(copy)] == [(patient.pk,)]
    assert "Secret" not in copy.read_text()
